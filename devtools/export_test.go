package devtools

import (
	"context"
	"net"
	"strings"
	"sync/atomic"
)

const (
	// TestHost is a name that the tests resolve to 127.0.0.1.
	TestHost = "browser.test"
	// CrowdedHost is 127.0.0.1 too, but two calls in three are lost, as at a port whose queue is full.
	CrowdedHost = "127.0.0.77"
)

func init() {
	system := dial
	var crowdedCalls atomic.Int32
	dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, CrowdedHost) && crowdedCalls.Add(1)%3 != 0 {
			<-ctx.Done()
		}
		return system(ctx, network, strings.NewReplacer(TestHost, "127.0.0.1", CrowdedHost, "127.0.0.1").Replace(address))
	}
}
