package devtools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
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

// proxyForTLS sends only hosted browsers through the environment's proxy.
// Plain DevTools traffic is on loopback or a private network, and holds cookies.
func proxyForTLS(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}

// Request calls an HTTP endpoint such as /json/list and returns its answer,
// whatever the status. The query must be encoded already.
func (e *Endpoint) Request(ctx context.Context, method, path, query string) (Reply, error) {
	if e.SocketOnly() {
		return Reply{}, fault.Usage.Errorf("%s is a WebSocket address, which has no %s", e, path)
	}
	ctx, cancel := context.WithTimeout(ctx, e.patience())
	defer cancel()
	if e.server != nil {
		return e.server.Request(ctx, e.base.Host, method, path, query), nil
	}
	reply, peer, err := e.roundTrip(ctx, method, e.locate(path, query))
	if err == nil && e.learnHost(reply, peer) {
		reply, _, err = e.roundTrip(ctx, method, e.locate(path, query))
	}
	if err != nil {
		return Reply{}, e.stepFailed("the request for "+path, err)
	}
	return reply, nil
}

// send makes one request on a connection of its own, which ends with the response's body.
func (e *Endpoint) send(ctx context.Context, request *http.Request) (response *http.Response, peer net.Addr, err error) {
	transport := &http.Transport{
		Proxy: proxyForTLS, DisableCompression: true, DisableKeepAlives: request.Header["Upgrade"] == nil,
		DialContext: func(_ context.Context, _, address string) (net.Conn, error) { return e.connect(ctx, address) },
	}
	request.Host = request.Header.Get("Host")
	response, err = transport.RoundTrip(request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { peer = info.Conn.RemoteAddr() },
	})))
	if err != nil {
		return nil, nil, cmp.Or(ctx.Err(), err)
	}
	return response, peer, nil
}

func (e *Endpoint) roundTrip(ctx context.Context, method string, address *url.URL) (Reply, net.Addr, error) {
	response, peer, err := e.send(ctx, &http.Request{Method: method, URL: address, Header: e.header()}) //nolint:bodyclose // readReply closes it
	if err != nil {
		return Reply{}, nil, err
	}
	reply, err := readReply(response)
	return reply, peer, err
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
	maps.Copy(header, e.route.Header)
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
		return fault.NoBrowser.Wrap(fault.Because(context.DeadlineExceeded, "%s did not answer %s in time", e, step))
	default:
		return fault.NoBrowser.Errorf("%s: %s failed: %w", e, step, err)
	}
}

// refused explains a status. The body of any server but bp's own stays out, since servers echo tokens in it.
func (e *Endpoint) refused(step string, reply Reply) error {
	if reply.Header.Get(ReasonHeader) != "" && !e.HoldsSecret() {
		return fault.NoBrowser.Errorf("%.2000s", bytes.TrimSpace(reply.Body))
	}
	remedy := "check that this is a browser's DevTools address"
	if reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden {
		remedy = "check the token or password in the profile's url"
	}
	return fault.NoBrowser.Errorf("%s answered %s with %s; %s", e, step,
		strings.TrimSpace(strconv.Itoa(reply.Status)+" "+http.StatusText(reply.Status)), remedy)
}
