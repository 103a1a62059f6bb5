package intercept_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/network"
	"pgregory.net/rapid"

	"bp/devtools/browsertest"
	"bp/devtools/intercept"
)

func TestRulesShareAConnection(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); strings.HasPrefix(r.URL.Path, "/locked") && password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="`+r.URL.Path+`"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "server:%s%s", r.Header.Get("X-One"), r.Header.Get("X-Two"))
	}))
	defer site.Close()
	browser := browsertest.Start(t, browsertest.Options{})
	tab := browsertest.Open(t, browser.Endpoint, site.URL)
	conn, err := browser.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	add := func(rule intercept.Rule) *intercept.Interception {
		t.Helper()
		added, err := intercept.Add(t.Context(), conn, rule)
		if err != nil {
			t.Fatal(err)
		}
		return added
	}
	always := func(pattern intercept.Pattern, verdict intercept.Verdict) *intercept.Interception {
		return add(intercept.Rule{Patterns: []intercept.Pattern{pattern}, OnRequest: func(context.Context, *intercept.Request) intercept.Verdict { return verdict }})
	}
	want := func(path, want string) {
		t.Helper()
		script := fmt.Sprintf(`fetch(%q, {headers: {"x-one": "page"}}).then(async r => r.status + " " + await r.text(), () => "failed")`, path)
		if got := browsertest.Eval[string](t, browser.Endpoint, tab, script); got != want {
			t.Errorf("%s gave %q, want %q", path, got, want)
		}
	}

	one := always(intercept.Pattern{}, intercept.ContinueWithHeaders(map[string]string{"X-One": "1"}))
	two := always(intercept.Pattern{URL: "*/both", Type: network.ResourceTypeFetch}, intercept.ContinueWithHeaders(map[string]string{"X-Two": "2"}))
	always(intercept.Pattern{URL: "*/made?up*"}, intercept.Fulfil(599, nil, []byte("made up")))
	always(intercept.Pattern{URL: "*/empty"}, intercept.Fulfil(200, nil, nil))
	always(intercept.Pattern{URL: "*refused"}, intercept.Fail(network.ErrorReasonAborted))
	always(intercept.Pattern{URL: "*/late", AtResponse: true}, intercept.Fulfil(201, nil, []byte("replaced")))
	want("/plain", "200 server:1")
	want("/both", "200 server:12")
	want("/made?up", "599 made up")
	want("/made-up", "200 server:1")
	want("/empty", "200 ")
	want("/made?up&refused", "failed")
	want("/late", "201 replaced")
	one.Remove()
	want("/both", "200 server:page2")
	two.Remove()
	want("/both", "200 server:page")

	add(intercept.Rule{Patterns: intercept.Everything(), OnAuth: func(context.Context, *intercept.Challenge) intercept.AuthAnswer { return intercept.CancelAuth() }})
	add(intercept.Rule{Patterns: []intercept.Pattern{{URL: "*/locked/*"}}, OnAuth: func(_ context.Context, c *intercept.Challenge) intercept.AuthAnswer {
		if c.Repeated {
			return intercept.LeaveAuth()
		}
		return intercept.Credentials("me", c.Request.URL[strings.LastIndex(c.Request.URL, "/")+1:])
	}})
	want("/locked-away", "401 server:page")
	want("/locked/wrong", "401 server:page")
	want("/locked/right", "200 server:page")
}

func TestMatchURLAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, address := rapid.StringMatching(`[ab?*]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[ab?]{0,6}`).Draw(t, "address")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(address)
		if got := intercept.MatchURL(pattern, address); got != want {
			t.Fatalf("got %v", got)
		}
	})
}
