package signin_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools/browsertest"
	"bp/internal/fault"
	"bp/switchboard/boardtest"
	"bp/switchboard/signin"
	"bp/switchboard/signin/signintest"
)

// newHome has a profile "work" with the members, whose browser can reach nothing but loopback.
func newHome(t *testing.T, members string) (*boardtest.Home, *signintest.Google) {
	t.Helper()
	google := signintest.NewGoogle(t)
	args, _ := json.Marshal(google.Args)
	return boardtest.New(t, fmt.Sprintf(`{"profiles": {"work": {"port": $PORT, "args": %s, %s}}}`, args, members)), google
}

func check(t *testing.T, home *boardtest.Home, c signin.Check) signin.Result {
	t.Helper()
	if c.Timeout == 0 {
		c.Timeout = 2 * browsertest.Patience
	}
	result, err := c.Run(t.Context(), home.Board(), home.Profile("work"))
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestHealthVerdicts(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	home, _ := newHome(t, "")
	browser := home.Start("work")
	site.SignIn(t, browser.Endpoint)

	status := func(code int, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			if header != nil {
				w.Header().Set(header[0], header[1])
			}
			w.WriteHeader(code)
		}
	}
	for path, handler := range map[string]http.HandlerFunc{
		"/account": status(302, "Location", "/account-intro"), "/away": status(302, "Location", site.Provider+"/account-intro?code="+signintest.Secret),
		"/deeper": status(302, "Location", "/deeper/inbox"), "/moved": status(302, "Location", "/home"), "/loop": status(302, "Location", "/loop"),
		"/forbidden": status(403), "/basic": status(401, "WWW-Authenticate", `Basic realm="x"`), "/broken": status(503), "/nothing": status(204),
		"/maintenance": status(302, "Location", site.Provider+"/broken"),
		"/private": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == "" {
				w.WriteHeader(http.StatusNotFound)
			}
		},
		"/stream": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		site.Mux.HandleFunc(path, handler)
	}
	for path, html := range map[string]string{
		"/account-intro": `<h1>Why you want an account</h1>`,
		"/deeper/inbox":  `<h1>Inbox</h1><input type="password" hidden>`,
		"/token":         `<body><script>requestAnimationFrame(() => document.body.innerHTML = localStorage.app ? "Inbox" : "<input type=password>")</script>`,
		"/script":        `<h1>Dashboard</h1><script>fetch("/forbidden").then(() => setTimeout(() => location = "/account-intro", 300))</script>`,
		"/busy":          `<h1>Dashboard</h1><script>setTimeout(() => { for (const end = Date.now() + 2500; Date.now() < end;); fetch("/forbidden").then(() => location = "/account-intro") }, 300)</script>`,
		"/pushed":        `<h1>Dashboard</h1><script>setTimeout(() => history.pushState(null, "", "/welcome"), 100)</script>`,
		"/meta":          `<meta http-equiv="refresh" content="3; url=/account-intro">`,
		"/shadow":        `<div><template shadowrootmode="open"><input type="password"></template></div>`,
		"/who":           `<title>Log in</title><form><input type="email"><button>Next</button></form>`,
		"/settings":      `<form><input autocomplete="username"><input type="password"><input type="password"></form><form><input type="email"></form>`,
		"/late":          `<body><script>setTimeout(() => document.body.innerHTML = "Sign&nbsp;<b>out</b>", 2500)</script>`,
		"/unseen":        `<p hidden>Sign out</p><script>"Sign out"</script>`,
		"/export":        `<h1>Files</h1><script>onload = () => location = "/nothing"</script>`,
		"/polling":       `<h1>Live</h1><script>alert(1); fetch("/stream")</script>`,
	} {
		site.Page(path, html)
	}

	var checks sync.WaitGroup
	few := make(chan struct{}, 6)
	for _, c := range []struct {
		url, expect string
		want        signin.Status
		reason      string
	}{
		{"/polling", "", signin.Unknown, "passes the same"},
		{"/unseen", "Sign out", signin.SignedOut, "does not show"},
		{"/meta", "", signin.SignedOut, "another path"},
		{"/late", "Sign out", signin.SignedIn, ""},
		{"/home", "", signin.SignedIn, ""},
		{"/private", "", signin.SignedIn, ""},
		{"/token", "", signin.SignedIn, ""},
		{"/moved", "Welcome, Ada", signin.SignedIn, ""},
		{"/export", "", signin.Unknown, "passes the same"},
		{"/deeper", "", signin.Unknown, "passes the same"},
		{"/settings", "", signin.Unknown, "passes the same"},
		{"/account", "", signin.SignedOut, "another path"}, // a public page that ends in 200
		{"/away", "account", signin.SignedOut, "another origin"},
		{"/script", "", signin.SignedOut, "another path"},
		{"/busy", "", signin.SignedOut, "another path"},
		{"/pushed", "", signin.SignedOut, "another path"},
		{"/login", "", signin.SignedOut, "sign-in form"},
		{"/shadow", "", signin.SignedOut, "sign-in form"},
		{"/who", "", signin.SignedOut, "sign-in form"},
		{"/forbidden", "", signin.SignedOut, "403"},
		{"/basic", "", signin.SignedOut, "401"},
		{"/broken", "Welcome", signin.Failed, "503"},
		{"/maintenance", "", signin.Failed, "503"},
		{"/missing", "", signin.Failed, "404"},
		{"/loop", "", signin.Failed, "TOO_MANY_REDIRECTS"},
		{"/nothing", "", signin.Failed, "not a page"},
		{home.Expand("http://127.0.0.1:$PORT_CLOSED/"), "", signin.Failed, "CONNECTION_REFUSED"},
	} {
		if strings.HasPrefix(c.url, "/") {
			c.url = site.App + c.url
		}
		few <- struct{}{}
		checks.Go(func() {
			defer func() { <-few }()
			got := check(t, home, signin.Check{URL: c.url, Expect: c.expect})
			if got.Status != c.want || got.OK != (c.want == signin.SignedIn) || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("%s: got %s (%s), want %s (%s)", c.url, got.Status, got.Reason, c.want, c.reason)
			}
		})
	}
	checks.Wait()

	patience := time.Second
	browsertest.Eventually(t, "a check to wait for a site that never answers", func() bool { // on a busy machine, time runs out at an earlier step
		mute := check(t, home, signin.Check{URL: site.App + "/stream", Timeout: patience})
		if patience *= 2; mute.OK || mute.Status == signin.SignedOut {
			t.Errorf("got %+v", mute)
		}
		return strings.Contains(mute.Reason, "did not finish loading")
	})
	if log, err := os.ReadFile(signin.LogPath(home.Board(), home.Profile("work"))); err != nil || strings.Contains(string(log), signintest.Secret) {
		t.Errorf("the log is missing, or holds a redirect's code: %v\n%s", err, log)
	}
	if tabs, err := browser.Tabs(t.Context()); len(tabs) != 1 {
		t.Errorf("the checks left tabs behind: %v, %v", tabs, err)
	}
}

func TestAlertsOnEachChangeToAFailure(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	dir := t.TempDir()
	alerts, broken := filepath.Join(dir, "alerts"), filepath.Join(dir, "broken")
	home, _ := newHome(t, fmt.Sprintf(`"health": {"url": "%s/home", "expect": "Welcome", "on_failure": "test ! -e %s && echo $BP_HEALTH_STATUS >>%s"}`, site.App, broken, alerts))
	site.SignIn(t, home.Start("work").Endpoint)
	step := func(down, revoked bool, wantAlerts string) {
		t.Helper()
		site.Down.Store(down)
		site.Revoked.Store(revoked)
		result := check(t, home, signin.Check{})
		if last, _ := signin.LastResult(home.Board(), home.Profile("work")); last != result {
			t.Errorf("the last result is %+v, want %+v", last, result)
		}
		if got, _ := os.ReadFile(alerts); strings.Join(strings.Fields(string(got)), " ") != wantAlerts {
			t.Fatalf("alerts so far: %q, want %q", got, wantAlerts)
		}
	}
	step(false, true, "signed_out")
	step(false, true, "signed_out")
	step(true, true, "signed_out failed")
	step(false, false, "signed_out failed")

	site.Down.Store(true)
	if err := os.WriteFile(broken, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (signin.Check{}).Run(t.Context(), home.Board(), home.Profile("work")); err == nil || !strings.Contains(err.Error(), "alert command failed") {
		t.Errorf("got %v", err)
	}
	_ = os.Remove(broken)
	step(true, false, "signed_out failed failed")

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := (signin.Check{}).Run(interrupted, home.Board(), home.Profile("work")); result.Status != "" || err == nil {
		t.Errorf("an interrupted check gave %+v, %v", result, err)
	}
	if _, err := (signin.Check{URL: "about:blank"}).Run(t.Context(), home.Board(), home.Profile("work")); fault.KindOf(err) != fault.Usage {
		t.Errorf("got %v", err)
	}
}

func TestGoogle(t *testing.T) {
	t.Parallel()
	home, google := newHome(t, "")
	browser := home.Start("work").Endpoint
	expect := func(want signin.Status, health signin.Status) {
		t.Helper()
		if got := signin.GoogleAccounts(t.Context(), browser); got.Status != want || (want == signin.SignedIn) != (len(got.Accounts) == 1) {
			t.Errorf("got %+v, want %s", got, want)
		}
		if health == "" {
			return
		}
		if got := check(t, home, signin.Check{URL: "lookerstudio.google.com/reporting/1"}); got.Status != health {
			t.Errorf("a public page on Google: got %+v, want %s", got, health)
		}
	}
	expect(signin.None, signin.SignedOut)
	if google.Asked.Load() > 0 {
		t.Error("Google was asked about a browser that has none of its cookies")
	}
	browsertest.Open(t, browser, "https://accounts.google.com/signin")
	expect(signin.SignedIn, signin.SignedIn)
	google.Answer(http.StatusOK, strings.Replace(signintest.AdaListed, "0,1]]]", "1,1]]]", 1)) // the cookie outlasts the sign-in
	expect(signin.SignedOut, signin.SignedOut)
	google.Answer(http.StatusInternalServerError, "")
	expect(signin.Unknown, signin.Failed)
	google.Answer(http.StatusOK, "<html>Unusual traffic</html>")
	expect(signin.Unknown, "")
	google.List.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })))
	expect(signin.Unknown, "")

	google.Answer(http.StatusOK, signintest.AdaListed)
	for _, when := range []string{"running", "stopped"} {
		held, err := signin.AccountsOf(t.Context(), home.Board(), home.Profile("work"))
		if err != nil || len(held.Google.Accounts) != 1 || len(held.Sites) != 1 || (held.StoppedAt != nil) != (when == "stopped") {
			t.Fatalf("%s: got %+v, %v", when, held, err)
		}
		if site := held.Sites[0]; site.Site != "google.com" || site.Cookies != 1 || time.Until(*site.Expires) < 30*time.Minute {
			t.Errorf("%s: got %+v", when, site)
		}
		home.Stop("work")
	}
}
