package devtools

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"

	"github.com/gorilla/websocket"

	"bp/internal/fault"
)

// ErrNoTarget is in the chain of an error when a tab or frame does not exist.
var ErrNoTarget = errors.New("no such tab")

// DialSocket opens a raw WebSocket to an address from BrowserSocketURL or
// SocketURL, for callers that pass messages on unread.
func (e *Endpoint) DialSocket(ctx context.Context, socketURL string) (*websocket.Conn, error) {
	const step = "the WebSocket upgrade"
	address, err := url.Parse(socketURL)
	if err != nil {
		return nil, e.notDevTools("with a WebSocket URL")
	}
	address.User = nil // sent as a header
	socket, reply, peer, err := e.upgrade(ctx, address)
	if errors.Is(err, websocket.ErrBadHandshake) && e.learnHost(reply, peer) {
		socket, reply, _, err = e.upgrade(ctx, address)
	}
	switch {
	case err == nil:
		return socket, nil
	case !errors.Is(err, websocket.ErrBadHandshake):
		return nil, e.stepFailed(step, err)
	case isNoSuchTarget(reply):
		return nil, fault.Failed.Wrap(ErrNoTarget)
	default:
		return nil, e.refused(step, reply.Status)
	}
}

// SocketURL returns the WebSocket URL of a path such as /devtools/page/ID, secrets included.
func (e *Endpoint) SocketURL(path string) string {
	return e.locateSocket(path, "").String()
}

func (e *Endpoint) upgrade(ctx context.Context, address *url.URL) (socket *websocket.Conn, reply Reply, peer net.Addr, err error) {
	release := func() bool { return true }
	dialer := websocket.Dialer{
		Proxy:            proxyForTLS,
		HandshakeTimeout: StepTimeout,
		NetDialContext: func(dialCtx context.Context, network, host string) (net.Conn, error) {
			conn, err := dialTCP(dialCtx, network, host)
			if err == nil {
				peer = conn.RemoteAddr()
				// The library obeys a deadline during the handshake, but not Ctrl-C.
				release = context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
	var response *http.Response
	socket, response, err = dialer.DialContext(ctx, address.String(), e.header()) //nolint:bodyclose // the body is a buffer
	if !release() {
		return nil, Reply{}, nil, ctx.Err()
	}
	if errors.Is(err, websocket.ErrBadHandshake) {
		reply, _ = readReply(response)
	}
	return socket, reply, peer, err
}
