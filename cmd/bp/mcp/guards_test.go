package mcp

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bp/switchboard/boardtest"
)

// Nothing here is loaded: the guard only reads the addresses.
func TestAddressGuard(t *testing.T) {
	var guard addressGuard
	guard.follow(boardtest.New(t, `{"listen": "127.0.0.1:9249", "profiles": {"work": {"port": 9250}, "lab": {"host": "lab.example", "port": 9222},
		"grid": {"url": "wss://grid.example/?token=x"}, "front": {"host": "front.example", "port": 80}}}`).Board())
	for address, allowed := range map[string]bool{
		"https://example.com/100%zz?a=b c": true, "http://example.com": true, "https://example.com:8443": true, "https://example.com/:9250": true,
		"https://user:9250@example.com": true, "about:blank": true, "about:blank#top": true, "data:text/html,hi": true, "blob:https://example.com/id": true,

		"http://[::1]:9250": false, "http://alias.example:9249": false, "http://lab.example:9222": false, "https://GRID.example./": false,
		"http://front.example": false, `http://localhost:9250\@example.com`: false, "http://localhost:92\t50": false, "http:///localhost:9250": false,
		"http:localhost:9250": false, "blob:http://localhost:9250/id": false, "blob:null/id": false, "filesystem:file:///temporary/": false,
		"chrome-extension://id/page.html": false, "about:settings": false, "http://localhost:74786": false, "": false,
	} {
		if err := guard.vet(address); (err == nil) != allowed {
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

func TestChangesAreCompleteAndBounded(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`text "[a-d]{1,2}"`), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		page, now := lines.Draw(t, "before"), lines.Draw(t, "now")
		for _, change := range strings.Split(describeChanges(strings.Join(page, "\n"), strings.Join(now, "\n")), "\n")[1:] {
			if at := slices.Index(page, change[2:]); change[0] == '-' {
				page = slices.Delete(page, at, at+1)
			} else {
				page = append(page, change[2:])
			}
		}
		if slices.Sort(page); !slices.Equal(page, slices.Sorted(slices.Values(now))) {
			t.Fatalf("the changes lead to %q", page)
		}
	})
	if many := describeChanges(strings.Repeat("old\n", 10_000), strings.Repeat("new\n", 10_000)); len(many) > glanceBytes+100 || !strings.Contains(many, "more; page_snapshot") {
		t.Errorf("%d bytes end in %q", len(many), many[len(many)-80:])
	}
}

func TestRemediesNameTools(t *testing.T) {
	for message, want := range map[string]string{
		"`bp open URL` makes one, and `bp activate-tab TAB` or --tab picks one": "navigate makes one, and tabs with action activate picks one",
		`confirm "run ` + "`bp open`" + ` \" --accept"; repeat with --accept`:   `confirm "run ` + "`bp open`" + ` \" --accept"; repeat with accept true`,
		"run `bp restart --headed work`":                                        "run `bp restart --headed work`",
	} {
		if got := forAgents(message); got != want {
			t.Errorf("%q became %q", message, got)
		}
	}
}
