package savedstate

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCookieFilesOfOtherTools(t *testing.T) {
	t.Parallel()
	want := []Cookie{
		{Name: "sid", Value: "a=b", Domain: "app.test", Path: "/", Expires: 1999999999, HTTPOnly: true, Secure: true},
		{Name: "wide", Domain: ".shop.test", Path: "/x", Expires: -1},
	}
	const txt = "# Netscape HTTP Cookie File\n\n#HttpOnly_app.test\tFALSE\t/\tTRUE\t1999999999\tsid\ta=b\nshop.test\tTRUE\t/x\tFALSE\t0\twide\t\n"
	for tool, text := range map[string]string{
		"curl":           txt,
		"CR line ends":   strings.ReplaceAll(txt, "\n", "\r"),
		"CRLF line ends": strings.ReplaceAll(txt, "\n", "\r\n"),
		"pasted":         strings.ReplaceAll(txt, "\t", "    "),
		"wget, Python":   "#HttpOnly_app.test:8443\tFALSE\t/\tTRUE\t1999999999000\tsid\ta=b\n.shop.test\tTRUE\t/x\tFALSE\t\twide",
		"an extension": `[{"domain": "app.test", "expirationDate": 1999999999, "hostOnly": true, "httpOnly": true, "name": "sid", "path": "/", "sameSite": "unspecified", "secure": true, "session": false, "storeId": "0", "value": "a=b", "id": 1},
			{"domain": "shop.test", "hostOnly": false, "name": "wide", "path": "/x", "sameSite": "no_restriction", "session": true, "storeId": null, "partitionKey": null, "firstPartyDomain": "", "value": ""}]`,
		"Puppeteer": `[{"name": "sid", "value": "a=b", "url": "https://app.test/", "expires": 1999999999, "size": 6, "httpOnly": true, "session": false, "sameParty": false, "sourceScheme": "Secure", "sourcePort": 443},
			{"name": "wide", "value": "", "domain": ".shop.test", "path": "/x", "expires": -1, "session": true}]`,
		"Selenium": `{"url": "https://app.test", "cookies": [{"name": "sid", "value": "a=b", "domain": "app.test", "expiry": 1999999999, "httpOnly": true, "secure": true}, {"name": "wide", "value": "", "domain": ".shop.test", "path": "/x"}]}`,
	} {
		if got, err := parse([]byte(text)); err != nil || !reflect.DeepEqual(got, State{Cookies: want}) {
			t.Errorf("%s: got %+v, %v", tool, got, err)
		}
	}
	got, err := parse([]byte(`[{"name": "a", "value": "1", "domain": "a.test", "partitionKey": {"sourceOrigin": "https://b.test", "hasCrossSiteAncestor": false}}]`))
	if err != nil || got.Cookies[0].PartitionKey != "https://b.test" || *got.Cookies[0].CrossSiteAncestor {
		t.Errorf("a partitioned cookie: got %+v, %v", got, err)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	t.Parallel()
	state, err := parse([]byte(`{"credentials": [{"key": "s3cr3t"}], "origins": [{"origin": "https://a.test", "opfs": [{"path": "s3cr3t"}]}], "cookies": [
		{"name": "id", "value": "s3cr3t", "domain": "a.test", "maxAge": 5}, {"name": "id", "value": "2", "domain": "a.test"},
		{"name": "old", "value": "s3cr3t", "domain": "gone.test", "expirationDate": 1000}]}`))
	state = state.Unexpired()
	said := strings.Join(state.LeftOut, "\n")
	for _, want := range []string{`"credentials"`, `"opfs" of an origin`, `"maxAge" of a cookie`, `"id" of a.test`, "gone.test"} {
		if err != nil || len(state.Cookies) != 1 || !strings.Contains(said, want) || strings.Contains(said, "s3cr3t") {
			t.Errorf("want %s in %q (%v)", want, said, err)
		}
	}
}

func TestCookiesTxtKeepsEveryValue(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringMatching(`[!-:<-~é]([ -:<-~é]*[!-:<-~é])?`)
		want := Cookie{
			Name: text.Draw(r, "name"), Value: text.Draw(r, "value"), Domain: rapid.SampledFrom([]string{"a.test", ".a.test", "127.0.0.1", "[::1]"}).Draw(r, "domain"),
			Path: "/" + text.Draw(r, "path"), Expires: float64(rapid.IntRange(1, 1e10).Draw(r, "expires")), Secure: rapid.Bool().Draw(r, "secure"),
		}
		line := fmt.Sprintf("%s\t%t\t%s\t%t\t%.0f\t%s\t%s\n", want.Domain, want.Domain[0] == '.', want.Path, want.Secure, want.Expires, want.Name, want.Value)
		if got, err := parseCookiesTxt(line); err != nil || !reflect.DeepEqual(got, []Cookie{want}) {
			r.Fatalf("%q: got %+v, %v", line, got, err)
		}
	})
}
