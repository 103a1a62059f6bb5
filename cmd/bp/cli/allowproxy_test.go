package cli_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// upstream stands in for a proxy, and for the sites behind it.
type upstream struct {
	plain, secure *httptest.Server
	asked         notes
}

func (u *upstream) join(browser net.Conn, hostPort string) {
	defer func() { _ = browser.Close() }()
	server := u.plain
	if strings.HasSuffix(hostPort, ":443") {
		server = u.secure
	}
	site, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(site, browser)
		_ = site.Close()
	}()
	_, _ = io.Copy(browser, site)
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	u.asked.add(r.Host)
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic YW5uOnB3": // ann:pw
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method != http.MethodConnect:
		allowedSite().ServeHTTP(w, r)
	default:
		browser, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(browser, "HTTP/1.1 200 OK\r\n\r\n")
		u.join(browser, r.Host)
	}
}

// serveSOCKS speaks as much of RFC 1928 as a request for a named host needs.
func (u *upstream) serveSOCKS(browser net.Conn) {
	read := func(count byte) []byte {
		got := make([]byte, count)
		_, _ = io.ReadFull(browser, got)
		return got
	}
	read(read(2)[1]) // the ways to authenticate
	_, _ = browser.Write([]byte{5, 0})
	host := read(read(5)[4])
	hostPort := fmt.Sprintf("%s:%d", host, binary.BigEndian.Uint16(read(2)))
	u.asked.add(hostPort)
	_, _ = browser.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	u.join(browser, hostPort)
}

// listen returns the address for a profile's "proxy".
func (u *upstream) listen(t *testing.T, scheme string) string {
	server := httptest.NewUnstartedServer(u)
	t.Cleanup(server.Close)
	address := server.Listener.Addr().String()
	switch scheme {
	case "http":
		server.Start()
	case "https":
		server.StartTLS()
	default:
		go func() {
			for browser, err := server.Listener.Accept(); err == nil; browser, err = server.Listener.Accept() {
				go u.serveSOCKS(browser)
			}
		}()
		return scheme + "://" + address
	}
	return scheme + "://ann:pw@" + address
}

func TestAllowHoldsBehindAProxy(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"http", "https", "socks5"} {
		t.Run(scheme, func(t *testing.T) {
			u := &upstream{plain: httptest.NewServer(allowedSite()), secure: httptest.NewTLSServer(allowedSite())}
			t.Cleanup(u.plain.Close)
			t.Cleanup(u.secure.Close)
			l := newLending(t, `"allow": ["app.test", "localhost:SITE"], "ignore_https_errors": true, "proxy": "`+u.listen(t, scheme)+`",`)
			l.Run("open", "http://app.test:8080/login")
			l.Expect(0, `"user=ann"`, "open", "https://app.test/")
			if scheme == "http" { // the keeper refuses a site before it turns to any kind of proxy
				l.wantNoRoute()
			}
			if hosts := slices.Compact(slices.Sorted(strings.FieldsSeq(u.asked.String()))); !slices.Equal(hosts, []string{"app.test:443", "app.test:8080"}) {
				t.Errorf("the proxy was asked for %v", hosts)
			}
		})
	}
}
