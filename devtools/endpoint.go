// Package devtools talks to a browser's DevTools endpoint, over HTTP and
// WebSocket. It knows addresses, and nothing of profiles or processes.
package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"bp/internal/fault"
)

// Endpoint is the address of a browser's DevTools server. It is safe for concurrent use.
type Endpoint struct {
	base url.URL
	// numericHost replaces the Host header once the browser has refused a name there.
	numericHost atomic.Pointer[string]

	route   Route
	server  Server
	desktop *Desktop
}

// Route says how to reach an endpoint that is not simply at its address.
type Route struct {
	// Dial connects, as through a tunnel.
	Dial func(ctx context.Context) (net.Conn, error)
	// Header goes with every request.
	Header http.Header
	// Patience replaces StepTimeout.
	Patience time.Duration
}

// Server answers for a browser inside this process.
type Server interface {
	// Request answers an HTTP endpoint such as /json/list. The addresses in the answer are on host.
	Request(ctx context.Context, host, method, path, query string) Reply
	// Open returns a wire to a target, or to the browser as a whole for "".
	Open(ctx context.Context, targetID string) (Wire, error)
}

// Via returns the same address, reached by another route.
func (e *Endpoint) Via(route Route) *Endpoint {
	return &Endpoint{base: e.base, route: route, desktop: e.desktop}
}

// ServedBy returns the same address, answered inside this process.
func (e *Endpoint) ServedBy(server Server) *Endpoint {
	return &Endpoint{base: e.base, server: server, desktop: e.desktop}
}

func (e *Endpoint) connect(ctx context.Context, address string) (net.Conn, error) {
	if e.route.Dial == nil {
		return dialTCP(ctx, "tcp", address)
	}
	conn, err := e.route.Dial(ctx)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", ErrNoListener, err)
	}
	return conn, err
}

func (e *Endpoint) patience() time.Duration {
	return cmp.Or(e.route.Patience, StepTimeout)
}

// At returns the plain HTTP endpoint on a host and port.
func At(host string, port int) *Endpoint {
	return &Endpoint{base: url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(port))}}
}

// Local returns the endpoint on a port of this machine. It is never
// "localhost", where another browser may be listening on ::1.
func Local(port int) *Endpoint {
	return At("127.0.0.1", port)
}

// Parse reads an http, https, ws or wss address. Its errors never repeat the
// address, which may hold a secret.
func Parse(address string) (*Endpoint, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" {
		return nil, fault.Usage.Errorf("not a URL with a host; write it like https://grid.example:9222, with special characters in a password percent-encoded")
	}
	switch parsed.Scheme {
	case "http", "https":
		parsed.Path = strings.TrimRight(parsed.Path, "/")
	case "ws", "wss":
	default:
		return nil, fault.Usage.Errorf("the scheme %q is not supported for %s; use http, https, ws or wss", parsed.Scheme, parsed.Host)
	}
	parsed.Fragment = ""
	return &Endpoint{base: *parsed}, nil
}

// String is the address for people and logs. It leaves out the password, path
// and query, since services put tokens in each of them.
func (e *Endpoint) String() string {
	shown := e.base.Scheme + "://" + e.base.Host
	if e.base.Path != "" || e.base.RawQuery != "" {
		shown += "/..."
	}
	return shown
}

// HoldsSecret reports whether the address has a part that String leaves out.
func (e *Endpoint) HoldsSecret() bool {
	return e.base.User != nil || e.base.Path != "" || e.base.RawQuery != ""
}

// URL is the whole address, secrets included, for handing to a CDP client.
// After a browser has refused its host name, it holds the IP address instead.
func (e *Endpoint) URL() string {
	address := e.reachable()
	return address.String()
}

// Given is the address as it was written, secrets included.
func (e *Endpoint) Given() string {
	return e.base.String()
}

// SocketOnly reports whether the address is a WebSocket with no HTTP side.
// Connecting to one may cost money or prompt its owner, so nothing probes it.
func (e *Endpoint) SocketOnly() bool {
	return strings.HasPrefix(e.base.Scheme, "ws")
}

func (e *Endpoint) reachable() url.URL {
	address := e.base
	if numeric := e.numericHost.Load(); numeric != nil && address.Scheme == "http" {
		address.Host = *numeric
	}
	return address
}

// locate returns the address of a path under the endpoint, keeping its tokens.
func (e *Endpoint) locate(path, query string) *url.URL {
	address := e.reachable()
	address.Path, address.RawPath = address.Path+path, ""
	if query != "" && address.RawQuery != "" {
		query += "&"
	}
	address.RawQuery = query + address.RawQuery
	return &address
}

func (e *Endpoint) locateSocket(path, query string) *url.URL {
	address := e.locate(path, query)
	address.Scheme = strings.Replace(address.Scheme, "http", "ws", 1)
	return address
}

// rebase moves an advertised WebSocket URL onto the address that the user
// gave: a browser behind a proxy advertises one that only it can reach.
func (e *Endpoint) rebase(advertised *url.URL) *url.URL {
	query, given := advertised.Query(), e.base.Query()
	for name := range given {
		query.Del(name)
	}
	path := advertised.Path
	if rest, ok := strings.CutPrefix(path, e.base.Path+"/"); ok {
		path = "/" + rest
	}
	return e.locateSocket(path, query.Encode())
}
