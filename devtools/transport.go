package devtools

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"time"

	"bp/internal/fault"
)

const (
	// StepTimeout bounds each HTTP request and WebSocket upgrade.
	StepTimeout = 10 * time.Second
	// maxReplyBytes is far above the list of ten thousand tabs.
	maxReplyBytes = 64 << 20
	hostRefusal   = "Host header is specified and is not an IP address or localhost"
)

var transport = &http.Transport{
	Proxy:               proxyForTLS,
	DialContext:         dialTCP,
	DisableCompression:  true,
	IdleConnTimeout:     30 * time.Second,
	MaxIdleConnsPerHost: 4,
}

// proxyForTLS sends only hosted browsers through the environment's proxy.
// Plain DevTools traffic is on loopback or a private network, and holds cookies.
func proxyForTLS(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}

// Reply is the answer of an HTTP endpoint.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Request calls an HTTP endpoint such as /json/list and returns its answer,
// whatever the status. The query must be encoded already.
func (e *Endpoint) Request(ctx context.Context, method, path, query string) (Reply, error) {
	if err := e.RequireHTTP(); err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	reply, peer, err := e.roundTrip(ctx, method, e.locate(path, query))
	if err == nil && e.learnHost(reply, peer) {
		reply, _, err = e.roundTrip(ctx, method, e.locate(path, query))
	}
	if err != nil {
		return Reply{}, e.stepFailed("the request for "+path, err)
	}
	return reply, nil
}

// RequireHTTP refuses an address that is only a WebSocket, before anything connects to it.
func (e *Endpoint) RequireHTTP() error {
	if e.SocketOnly() {
		return fault.Usage.Errorf("%s is a WebSocket address, which bp only hands on to other tools; give the profile an http(s) url to use this command", e)
	}
	return nil
}

func (e *Endpoint) roundTrip(ctx context.Context, method string, address *url.URL) (reply Reply, peer net.Addr, err error) {
	header := e.header()
	request := &http.Request{Method: method, URL: address, Header: header, Host: header.Get("Host")}
	if address.Scheme == "http" {
		return exchange(ctx, request)
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { peer = info.Conn.RemoteAddr() },
	})
	response, err := transport.RoundTrip(request.WithContext(ctx)) //nolint:bodyclose // readReply closes it
	if err != nil {
		return Reply{}, nil, err
	}
	reply, err = readReply(response)
	return reply, peer, err
}

// exchange sends one plain request on a connection of its own. A Transport's
// pool and goroutines would cost a quick command more than the request does.
func exchange(ctx context.Context, request *http.Request) (reply Reply, peer net.Addr, err error) {
	conn, err := dialTCP(ctx, "tcp", net.JoinHostPort(request.URL.Hostname(), cmp.Or(request.URL.Port(), "80")))
	if err != nil {
		return Reply{}, nil, err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	var response *http.Response
	if err = request.Write(conn); err == nil {
		response, err = http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 2*maxReplyBytes)), request) //nolint:bodyclose // readReply closes it
	}
	if err == nil {
		reply, err = readReply(response)
	}
	if err != nil {
		err = cmp.Or(ctx.Err(), err)
	}
	return reply, conn.RemoteAddr(), err
}

func readReply(response *http.Response) (Reply, error) {
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(body) > maxReplyBytes {
		return Reply{}, fmt.Errorf("the answer is over the limit of %d MB", maxReplyBytes>>20)
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

func (e *Endpoint) header() http.Header {
	header := http.Header{}
	if user := e.base.User; user != nil {
		password, _ := user.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if numeric := e.numericHost.Load(); numeric != nil {
		header.Set("Host", *numeric)
	}
	return header
}

// learnHost reports whether Chromium has just refused a name in the Host
// header. A reverse proxy may route on that name, so it is tried first.
func (e *Endpoint) learnHost(reply Reply, peer net.Addr) bool {
	if peer == nil || reply.Status == http.StatusOK || !bytes.Contains(reply.Body, []byte(hostRefusal)) {
		return false
	}
	numeric := peer.String()
	e.numericHost.Store(&numeric)
	return true
}

// stepFailed says which step went wrong, since "timeout" alone helps nobody.
func (e *Endpoint) stepFailed(step string, err error) error {
	netErr, isNetErr := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, ErrNoListener):
		return fault.NoBrowser.Errorf("%s: %w", e, err)
	case isNetErr && netErr.Timeout():
		return fault.NoBrowser.Errorf("%s did not answer %s in time: %w", e, step, context.DeadlineExceeded)
	default:
		return fault.NoBrowser.Errorf("%s: %s failed: %w", e, step, err)
	}
}

// refused explains a status. The body stays out, since servers echo tokens in it.
func (e *Endpoint) refused(step string, status int) error {
	remedy := "check that this is a browser's DevTools address"
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		remedy = "check the token or password in the profile's url"
	}
	return fault.NoBrowser.Errorf("%s answered %s with %s; %s", e, step,
		strings.TrimSpace(strconv.Itoa(status)+" "+http.StatusText(status)), remedy)
}
