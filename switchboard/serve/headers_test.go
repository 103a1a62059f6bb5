package serve_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// site notes the X-Key header of every request.
type site struct {
	*httptest.Server
	seen journal
}

func newSite(t *testing.T) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.seen.add("%s key=%s;", r.URL.Path, r.Header.Get("X-Key"))
		switch to := r.URL.Query().Get("to"); {
		case to != "":
			http.Redirect(w, r, to, http.StatusFound)
		case strings.HasSuffix(r.URL.Path, ".js"):
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprintf(w, `fetch("%s-fetch")`, strings.TrimSuffix(r.URL.Path, ".js"))
		default:
			w.Header().Set("Set-Cookie", "login=kept")
			w.Header().Set("Cache-Control", "no-store")
			fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.Header.Get("Cookie"))
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) want(t *testing.T, key string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if !browsertest.Await(func() bool { return strings.Contains(s.seen.String(), path+" key=") }) {
			t.Fatalf("no request for %s:\n%s", path, &s.seen)
		}
		if seen := s.seen.String(); strings.Count(seen, path+" key="+key+";") != strings.Count(seen, path+" key=") {
			t.Errorf("want %s with key %q:\n%s", path, key, seen)
		}
	}
}

func TestHeadersReachTheirOriginFromEveryTabAndNoOther(t *testing.T) {
	t.Parallel()
	own, other := newSite(t), newSite(t)
	config := func(headers string) string {
		return fmt.Sprintf(`{"profiles": {"a": {"port": $PORT, "headers": {%s}}}}`, headers)
	}
	header := fmt.Sprintf(`%q: {"X-Key": "${KEY}"}`, own.URL)
	user := bptest.New(t, config("")).With("KEY=" + secret)
	browser := endpoint(t, user.Run("switch", "a"))
	earlier := browsertest.Open(t, browser, own.URL+"/before")
	user.WriteConfig(config(header))
	user.Run("tabs")

	run := func(tab, script string) { browsertest.Eval[any](t, browser, tab, script+"; null") }
	run(earlier, `fetch("/loaded-before", {headers: {"x-key": "the page's"}})`)
	tab := browsertest.Open(t, browser, own.URL+"/first") // straight to the browser, as a person or another tool would
	if cookie := browsertest.Eval[string](t, browser, tab, "document.title"); cookie != "login=kept" {
		t.Errorf("the request lost its cookie: %q", cookie)
	}
	run(tab, `new Worker("/worker.js"); navigator.serviceWorker.register("/service.js"); fetch("/post", {method: "POST", body: "x"}); fetch("/odd%zz/..;/%")`)
	run(tab, fmt.Sprintf(`fetch("/away?to=%s/redirected", {mode: "no-cors"}); new Image().src = "%[1]s/image?next=%s/"`, other.URL, own.URL))
	stranger := browsertest.Open(t, browser, strings.Replace(other.URL, "127.0.0.1", "localhost", 1)+"/stranger")
	run(stranger, fmt.Sprintf(`document.body.appendChild(document.createElement("iframe")).src = "/back?to=%s/frame"`, own.URL))
	own.want(t, secret, "/loaded-before", "/first", "/worker.js", "/worker-fetch", "/service.js", "/service-fetch", "/post", "/away", "/frame")
	other.want(t, "", "/redirected", "/image", "/stranger", "/back")

	killKeeper(t, user, "a")
	user.Run("open-tab", own.URL+"/after-kill")
	run(tab, `fetch("/old-tab-after-kill")`)
	own.want(t, secret, "/after-kill", "/old-tab-after-kill")

	rotated := user.With("KEY=rotated")
	refused := rotated.Expect(1, "bp restart a", "open-tab", own.URL+"/never")
	rotated.Run("restart", "a")
	browsertest.Open(t, browser, own.URL+"/restarted")
	own.want(t, "rotated", "/restarted")

	user.WriteConfig(config(""))
	browsertest.Open(t, browser, own.URL+"/removed")
	own.want(t, "", "/removed")
	wantNoSecret(t, user, refused.Stderr, user.Run("status", "--json"))
}

func TestAToolThatReconnectsDuringARestartBringsNoOldValueBack(t *testing.T) {
	t.Parallel()
	own := newSite(t)
	// Putting the kept state back gives the tool time to reach the new browser first.
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"a": {"port": $PORT, "keep": "state", "headers": {%q: {"X-Key": "${KEY}"}}}}}`, own.URL)).With("KEY=old")
	browser := endpoint(t, user.Run("switch", "a"))
	browsertest.Eval[string](t, browser, browsertest.Open(t, browser, own.URL+"/before"), `localStorage.token = "1"`)
	root := user.Run("cdp-url", "--follow")
	stop := meanwhile(t, func() { get(root + "/json/version") })
	user.With("KEY=new").Run("restart", "a")
	stop()
	browsertest.Open(t, browser, own.URL+"/after")
	own.want(t, "new", "/after")

	// The same goes for a variable that needs no interception.
	user.WriteConfig(`{"profiles": {"a": {"port": $PORT, "keep": "state", "proxy": "127.0.0.1:${PROXY}"}}}`)
	for _, port := range []string{"$PORT2", "$PORT3"} {
		shell := user.With(user.Expand("PROXY=" + port))
		shell.Run("restart", "a")
		get(root + "/json/version")
		shell.Run("cdp-url", "--follow")
	}
}

func TestAWindowsRestoredTabsGetTheirHeaders(t *testing.T) {
	t.Parallel()
	own, display := newSite(t), browsertest.Display(t)
	user := bptest.New(t, `{"profiles": {"a": {"port": $PORT}}}`).With("DISPLAY=" + display)
	browser := endpoint(t, user.Run("switch", "a"))
	browsertest.Open(t, browser, own.URL+"/old-tab")
	user.WriteConfig(fmt.Sprintf(`{"profiles": {"a": {"port": $PORT, "headers": {%q: {"X-Key": "key"}}}}}`, own.URL))
	user.Run("restart")
	browsertest.Eventually(t, "the tab to load again", func() bool { return strings.Count(own.seen.String(), "/old-tab") == 2 })
	bptest.WantText(t, own.seen.String(), "/old-tab key=key;")
}

func TestProxyCredentialsGoToTheProxyAlone(t *testing.T) {
	t.Parallel()
	var seen, tunnels journal
	credentials := "Basic " + base64.StdEncoding.EncodeToString([]byte("me:p@"+secret))
	// It answers for every site itself, so nothing leaves the machine.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != credentials:
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			http.Error(w, "wrong password", http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			tunnels.add("%s", r.Host)
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/asks":
			seen.add("asked, and got %q", r.Header.Get("Authorization"))
			w.Header().Set("WWW-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			fmt.Fprint(w, "<title>through the proxy</title>")
		}
	}))
	defer proxy.Close()
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"a": {"port": $PORT, "proxy": "http://me:${PASSWORD}@%s"}}}`, proxy.Listener.Addr()))
	browser := endpoint(t, user.With("PASSWORD=wrong").Run("switch", "a"))
	bptest.WantText(t, browsertest.Eval[string](t, browser, browsertest.Open(t, browser, "http://site.test/"), "document.body.innerText"), "wrong password")

	user = user.With("PASSWORD=p%40" + secret)
	user.Run("restart", "a")
	user.Run("open-tab", "https://secure.test/")
	browsertest.Eventually(t, "a CONNECT with credentials", func() bool { return strings.Contains(tunnels.String(), "secure.test:443") })
	bptest.WantText(t, browsertest.Eval[string](t, browser, browsertest.Open(t, browser, "http://site.test/"), "document.title"), "through the proxy")
	user.Run("open-tab", "http://site.test/asks")
	browsertest.Eventually(t, "the site's challenge", func() bool { return seen.String() != "" })
	browsertest.Open(t, browser, "http://site.test/later")
	if strings.Contains(seen.String(), "Basic") {
		t.Errorf("a site got credentials: %s", &seen)
	}
	wantNoSecret(t, user, user.Run("status", "--json"), user.Run("list"))
}

func TestHeadersThatCannotBeAppliedFailTheCommand(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	const headers = `"headers": {"http://site.test": {"X-Key": "` + secret + `"}}`
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"ws": {"url": "ws://%s", %s}, "closed": {"url": "http://%[1]s/no-upgrade", %[2]s}}}`, grid.host(), headers))
	wantNoSecret(t, user, user.Expect(2, "cannot be applied", "switch", "ws").Stderr, user.Expect(3, "401 Unauthorized", "switch", "closed").Stderr)
}
