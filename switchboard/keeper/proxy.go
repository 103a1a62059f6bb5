package keeper

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/proxy"

	"bp/switchboard/access"
)

// upstreamPatience is how long the profile's proxy has to connect to a site.
const upstreamPatience = 30 * time.Second

// isProxyRequest reports whether a browser with "allow" is using the profile's port as its proxy. See launcher/allow.go.
func (k *Keeper) isProxyRequest(r *http.Request) bool {
	return len(k.sites().Allowed) > 0 && (r.Method == http.MethodConnect || r.URL.IsAbs())
}

// serveProxy refuses the sites that are not allowed, and passes the others on to the profile's own proxy.
// It answers a failure by hanging up, since a page would take any response for the site's.
func (k *Keeper) serveProxy(w http.ResponseWriter, r *http.Request) {
	if _, err := access.Admit(r, nil); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	address := r.URL.String()
	if r.Method == http.MethodConnect {
		address = "https://" + r.Host
	}
	if refusal := k.sites().Vet(address); refusal != nil {
		k.recordRefusal(browserItself, refusal)
		panic(http.ErrAbortHandler)
	}
	upstream := k.upstream()
	switch {
	case upstream == nil: // the browser reaches an allowed site by itself
		panic(http.ErrAbortHandler)
	case r.Method == http.MethodConnect:
		k.tunnel(w, r, upstream)
	default:
		k.forwarder.once.Do(k.makeForwarder)
		k.forwarder.ServeHTTP(w, r)
	}
}

// upstream is the proxy that the browser was started with, or nil. It has the config's credentials only if those are for it.
func (k *Keeper) upstream() *url.URL {
	address, err := url.Parse(k.started.Options.Proxy)
	if err != nil || address.Host == "" {
		return nil
	}
	if p := k.settings.cached(); p.Launch.Proxy == k.started.Options.Proxy {
		address.User = p.ProxyUser
	}
	if address.Port() == "" {
		usualPorts := map[string]string{"http": "80", "https": "443", "socks5": "1080"}
		address.Host += ":" + usualPorts[address.Scheme]
	}
	return address
}

// forwarder passes plain HTTP requests to the profile's proxy.
type forwarder struct {
	once sync.Once
	httputil.ReverseProxy
}

func (k *Keeper) makeForwarder() {
	k.forwarder.ReverseProxy = httputil.ReverseProxy{
		// The library would drop a query that it cannot parse.
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: &http.Transport{
			Proxy: func(*http.Request) (*url.URL, error) { return k.upstream(), nil }, TLSClientConfig: k.upstreamTLS(),
			DialContext: (&net.Dialer{Timeout: upstreamPatience}).DialContext, TLSHandshakeTimeout: upstreamPatience,
			DisableCompression: true, MaxIdleConns: 32, MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute,
		},
		ErrorLog: log.New(io.Discard, "", 0), // its lines hold addresses
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, err error) {
			k.noteUpstreamFailure(r, err)
			panic(http.ErrAbortHandler)
		},
	}
}

func (k *Keeper) upstreamTLS() *tls.Config {
	return &tls.Config{InsecureSkipVerify: k.started.Options.IgnoreHTTPSErrors}
}

func (k *Keeper) noteUpstreamFailure(r *http.Request, err error) {
	if !errors.Is(err, context.Canceled) {
		k.log.Printf("The profile's proxy did not reach %q: %v", r.Host, err)
	}
}

// tunnel joins the browser to a site through the profile's proxy, until either side ends.
func (k *Keeper) tunnel(w http.ResponseWriter, r *http.Request, upstream *url.URL) {
	ctx, cancel := context.WithTimeout(r.Context(), upstreamPatience)
	defer cancel()
	site, fromSite, err := k.dialThrough(ctx, upstream, r.Host)
	if err != nil {
		k.noteUpstreamFailure(r, err)
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = site.Close() }()
	browser, fromBrowser, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = browser.Close() }()
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(site, fromBrowser)
		_ = site.Close()
	}()
	_, _ = io.Copy(browser, fromSite)
}

// dialThrough also returns the reader of the connection, which may hold its first bytes.
func (k *Keeper) dialThrough(ctx context.Context, upstream *url.URL, hostPort string) (net.Conn, io.Reader, error) {
	if upstream.Scheme == "socks5" {
		socks, err := proxy.SOCKS5("tcp", upstream.Host, nil, proxy.Direct)
		if err != nil {
			return nil, nil, err
		}
		conn, err := socks.(proxy.ContextDialer).DialContext(ctx, "tcp", hostPort)
		return conn, conn, err
	}
	dial := new(net.Dialer).DialContext
	if upstream.Scheme == "https" {
		dial = (&tls.Dialer{Config: k.upstreamTLS()}).DialContext
	}
	conn, err := dial(ctx, "tcp", upstream.Host)
	if err != nil {
		return nil, nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort, Header: http.Header{}}
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	reader := bufio.NewReader(conn)
	var response *http.Response
	if err = request.Write(conn); err == nil {
		response, err = http.ReadResponse(reader, request) //nolint:bodyclose // the tunnel is its body
	}
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered with HTTP %d", response.StatusCode)
	}
	if err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	return conn, reader, nil
}
