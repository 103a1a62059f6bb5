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

// ErrUpgradeForbidden is in the chain of an error when a WebSocket was refused with 403.
var ErrUpgradeForbidden = errors.New("forbidden")

// forbiddenError keeps its cause's text.
type forbiddenError struct{ error }

func (e forbiddenError) Unwrap() []error { return []error{e.error, ErrUpgradeForbidden} }

// DialBrowser connects to the browser as a whole. The connection outlives ctx.
func (e *Endpoint) DialBrowser(ctx context.Context) (*Conn, error) {
	return e.DialTarget(ctx, "")
}

// DialTarget connects to a tab, or to a cross-site frame by its frame id. The connection outlives ctx.
func (e *Endpoint) DialTarget(ctx context.Context, id string) (*Conn, error) {
	wire, err := e.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	return NewConn(wire), nil
}

// Open returns a wire to a target, or to the browser as a whole for "".
func (e *Endpoint) Open(ctx context.Context, targetID string) (wire Wire, err error) {
	if e.server != nil {
		return e.server.Open(ctx, targetID)
	}
	socketURL := e.SocketURL("/devtools/page/" + targetID)
	if targetID == "" {
		if socketURL, err = e.BrowserSocketURL(ctx); err != nil {
			return nil, err
		}
	}
	return e.OpenURL(ctx, socketURL)
}

// OpenURL returns a wire to a WebSocket URL of this endpoint.
func (e *Endpoint) OpenURL(ctx context.Context, socketURL string) (Wire, error) {
	socket, err := e.DialSocket(ctx, socketURL)
	if err != nil {
		return nil, err
	}
	return newSocketWire(socket), nil
}

// DialSocket opens a raw WebSocket to an address from BrowserSocketURL or SocketURL.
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
	case reply.Status == http.StatusForbidden:
		return nil, forbiddenError{e.refused(step, reply)}
	default:
		return nil, e.refused(step, reply)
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
		HandshakeTimeout: e.patience(),
		NetDialContext: func(dialCtx context.Context, _, host string) (net.Conn, error) {
			conn, err := e.connect(dialCtx, host)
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
