package launcher_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bp/launcher"
)

func TestSitesAreReadAsPeopleWriteThem(t *testing.T) {
	for typed, want := range map[string]launcher.Site{
		"Example.COM.": "example.com", "*.example.com": "example.com", "https://example.com:08443/": "example.com:8443",
		"bücher.example": "xn--bcher-kva.example", "::1": "[::1]", "[0::1]:80": "[::1]:80", "127.0.0.1:3000": "127.0.0.1:3000", "localhost": "localhost",
		"": "", "*": "", "1": "", "0.1": "", "a.*.com": "", "a..com": "", "a.com/admin": "", "a.com:0": "", "a.com:": "", "a.com;b.com": "", "ann@a.com": "", "10.0.0.0/8": "", "<local>": "",
	} {
		if got, err := launcher.ParseSite(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", typed, got, err, want)
		}
	}
}

func TestASiteCannotAddARule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		site, err := launcher.ParseSite(rapid.StringMatching(`[a1.:*;, <\[\]/ü-]{0,8}`).Draw(t, "typed"))
		if again, _ := launcher.ParseSite(string(site)); err == nil && (again != site || strings.ContainsAny(string(site), "*;, </")) {
			t.Fatalf("got %q, and from that %q", site, again)
		}
	})
}

func TestOnlyANarrowerListIsCovered(t *testing.T) {
	allowed := launcher.Sites{"a.test", "b.test:8080", "127.0.0.1"}
	for site, want := range map[launcher.Site]bool{
		"a.test": true, "www.a.test:1": true, "www.b.test:8080": true, "127.0.0.1:1": true,
		"b.test": false, "b.test:80": false, "mya.test": false, "a.test.evil.test": false, "test": false, "x.127.0.0.1": false,
	} {
		if allowed.Cover(launcher.Sites{site}) != want {
			t.Errorf("%s: want %v", site, want)
		}
	}
	if allowed.Cover(nil) || !launcher.Sites(nil).Cover(allowed) {
		t.Error("no list must mean every site")
	}
}
