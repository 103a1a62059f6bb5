package devtools

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"time"
)

// ErrNoListener is in the chain of an error when no connection could be made.
var ErrNoListener = errors.New("cannot connect")

// dial is a variable so that tests can resolve a name of their own.
var dial = new(net.Dialer).DialContext

// dialTCP tries both loopback addresses for "localhost", whatever the hosts file says.
func dialTCP(ctx context.Context, network, address string) (conn net.Conn, err error) {
	addresses := []string{address}
	if port, ok := strings.CutPrefix(address, "localhost:"); ok {
		addresses = []string{"127.0.0.1:" + port, "[::1]:" + port}
	}
	var first error
	for _, candidate := range addresses {
		if conn, err = dialPromptly(ctx, network, candidate); err == nil {
			return conn, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, fmt.Errorf("%w: %w", ErrNoListener, first)
}

// dialPromptly does not wait for the kernel's own second try, which comes after a second. On
// loopback, silence means only that other callers have filled the 10 places in Chromium's queue.
func dialPromptly(ctx context.Context, network, address string) (net.Conn, error) {
	for patience := 20 * time.Millisecond; IsLoopbackHost(address) && patience < time.Second; patience += patience / 2 {
		briefly, cancel := context.WithTimeout(ctx, patience+rand.N(patience)) // or a crowd would come back together
		conn, err := dial(briefly, network, address)
		cancel()
		if netErr, _ := errors.AsType[net.Error](err); netErr == nil || !netErr.Timeout() || ctx.Err() != nil {
			return conn, err
		}
	}
	return dial(ctx, network, address)
}
