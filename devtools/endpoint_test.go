package devtools_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"pgregory.net/rapid"

	"bp/devtools"
	"bp/devtools/browsertest"
)

func portOf(server *httptest.Server) int {
	return server.Listener.Addr().(*net.TCPAddr).Port
}

func mustTalk(t *testing.T, endpoint *devtools.Endpoint) {
	t.Helper()
	conn, err := endpoint.DialBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Call(t.Context(), "Browser.getVersion", nil, nil); err != nil {
		t.Fatal(err)
	}
}

func TestNamesAndAddresses(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{})
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", browser.Port)})
	}}

	t.Run("R3 localhost is either family", func(t *testing.T) {
		for _, ip := range []string{"127.0.0.1", "[::1]"} {
			listener, err := net.Listen("tcp", fmt.Sprint(ip, ":", browsertest.FreePort(t)))
			if err != nil {
				t.Fatal(err)
			}
			server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: proxy}}
			server.Start()
			mustTalk(t, devtools.At("localhost", portOf(server)))
			server.Close()
		}
	})
	t.Run("a call that a crowded port lost is made again", func(t *testing.T) {
		mustTalk(t, devtools.At(devtools.CrowdedHost, browser.Port))
	})
	t.Run("R5 Chromium refuses the name", func(t *testing.T) {
		endpoint := devtools.At(devtools.TestHost, browser.Port)
		mustTalk(t, endpoint)
		if endpoint.URL() != browser.URL() {
			t.Errorf("other clients would be handed %s", endpoint.URL())
		}
	})
	t.Run("R5 a proxy routes on the name", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Host, devtools.TestHost+":") {
				proxy.ServeHTTP(w, r)
			} else {
				w.WriteHeader(http.StatusMisdirectedRequest)
			}
		}))
		defer server.Close()
		mustTalk(t, devtools.At(devtools.TestHost, portOf(server)))
	})
}

func TestR10_AStallNamesItsStep(t *testing.T) {
	t.Parallel()
	for stage, step := range []string{"the request for /json/version", "the WebSocket upgrade", "Browser.getVersion"} {
		ctx, expire := browsertest.LateDeadline(t.Context())
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if stage > 0 && r.URL.Path == "/json/version" {
				fmt.Fprint(w, `{"webSocketDebuggerUrl": "ws://0.0.0.0:1/devtools/browser/1"}`)
				return
			}
			if stage == 2 {
				socket, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
				defer func() { _ = socket.Close() }()
				_, _, _ = socket.ReadMessage()
			}
			expire()
			<-t.Context().Done()
		}))
		t.Cleanup(server.Close)
		conn, err := devtools.Local(portOf(server)).DialBrowser(ctx)
		if err == nil {
			err = conn.Call(ctx, "Browser.getVersion", nil, nil)
			conn.Close()
		}
		if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), step+" in time") {
			t.Errorf("want a stall in %s, got %v", step, err)
		}
	}
}

func TestNormalizeURL(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"example.com": "https://example.com", " example.com:8443/a b ": "https://example.com:8443/a b",
		"localhost:3000": "http://localhost:3000", "app.localhost/x": "http://app.localhost/x", "localhost.example": "https://localhost.example",
		"192.0.2.7:80?a=http://b": "http://192.0.2.7:80?a=http://b", "[::1]:8080": "http://[::1]:8080", "me:pw@localhost": "http://me:pw@localhost",
		"about:blank": "about:blank", "HTTP://a": "HTTP://a", "data:,x": "data:,x", "file:///tmp/a": "file:///tmp/a",
		"": "", "two words": "", "./page.html": "", "/tmp/page.html": "",
	} {
		if got, err := devtools.NormalizeURL(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestAnEndpointNeverShowsItsSecret(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := "hunter2" + rapid.StringMatching(`[!-~]{0,8}`).Draw(t, "secret")
		shape := rapid.SampledFrom([]string{"https://me:%s@grid.test", "wss://grid.test/?token=%s", "http://grid.test/%s", "ftp://grid.test?%s"}).Draw(t, "shape")
		if !strings.Contains(shape, "@") || !strings.ContainsAny(secret, "/?#") {
			if endpoint, err := devtools.Parse(fmt.Sprintf(shape, secret)); strings.Contains(fmt.Sprint(endpoint, err), "hunter2") {
				t.Fatalf("%v, %v", endpoint, err)
			}
		}
	})
}

func FuzzNormalizeURL(f *testing.F) {
	f.Add("me:pw@[::1]:80/a?b#c")
	f.Fuzz(func(t *testing.T, typed string) {
		if address, err := devtools.NormalizeURL(typed); err == nil && !strings.HasSuffix(address, strings.TrimSpace(typed)) {
			t.Errorf("%q became %q", typed, address)
		}
	})
}
