package policy

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bp/switchboard/boardtest"
)

// Nothing here is loaded: the guard only reads the addresses.
func TestAddressGuard(t *testing.T) {
	var guard Addresses
	guard.Follow(Endpoints(boardtest.New(t, `{"listen": "127.0.0.1:9249", "profiles": {"work": {"port": 9250}, "lab": {"host": "lab.example", "port": 9222},
		"grid": {"url": "wss://grid.example/?token=x"}, "front": {"host": "front.example", "port": 80}}}`).Board().Config))
	for address, allowed := range map[string]bool{
		"https://example.com/100%zz?a=b c": true, "http://example.com": true, "https://example.com:8443": true, "https://example.com/:9250": true,
		"https://user:9250@example.com": true, "about:blank": true, "about:blank#top": true, "data:text/html,hi": true, "blob:https://example.com/id": true,

		"http://[::1]:9250": false, "http://alias.example:9249": false, "http://lab.example:9222": false, "https://GRID.example./": false,
		"http://front.example": false, `http://localhost:9250\@example.com`: false, "http://localhost:92\t50": false, "http:///localhost:9250": false,
		"http:localhost:9250": false, "blob:http://localhost:9250/id": false, "blob:null/id": false, "filesystem:file:///temporary/": false,
		"chrome-extension://id/page.html": false, "about:settings": false, "http://localhost:74786": false, "": false,
	} {
		if err := guard.Vet(address); (err == nil) != allowed {
			t.Errorf("%q: want allowed %t, got %v", address, allowed, err)
		}
	}
}

func TestWebHostFindsThePortWhateverSurroundsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		host, port := rapid.StringMatching(`[a-z0-9]+(\.[a-z0-9]+)*`).Draw(t, "host"), rapid.IntRange(1, 65535).Draw(t, "port")
		before, after := rapid.StringMatching(`([a-z0-9:@]*@)?`).Draw(t, "user"), rapid.StringMatching(`([/?#\\].*)?`).Draw(t, "rest")
		if gotHost, gotPort, ok := webHost(fmt.Sprintf("http://%s%s:%d%s", before, host, port, after)); !ok || gotHost != host || gotPort != port {
			t.Fatalf("got %q, %d, %t", gotHost, gotPort, ok)
		}
	})
}

func FuzzWebHost(f *testing.F) {
	f.Add("https://a:b@example.com:8443/x?y#z")
	f.Add("http://[::1]:9250")
	f.Fuzz(func(t *testing.T, address string) {
		host, _, ok := webHost(address)
		if parsed, err := url.Parse(address); ok && err == nil && strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".") != host {
			t.Errorf("the host is %q, and for net/url %q", host, parsed.Hostname())
		}
	})
}
