package devtools

import (
	"context"
	"net"
	"strings"
)

// TestHost is a name that the tests resolve to 127.0.0.1.
const TestHost = "browser.test"

func init() {
	system := dial
	dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		return system(ctx, network, strings.Replace(address, TestHost, "127.0.0.1", 1))
	}
}
