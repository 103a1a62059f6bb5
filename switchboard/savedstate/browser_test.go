package savedstate_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools/browsertest"
	"bp/switchboard/boardtest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin/signintest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stateOf(t *testing.T, text string) (state savedstate.State) {
	t.Helper()
	must(t, json.Unmarshal([]byte(strings.ReplaceAll(text, "LATER", fmt.Sprint(time.Now().Unix()+3600))), &state))
	for i, origin := range state.Origins {
		if origin.IndexedDB == nil {
			state.Origins[i].IndexedDB = json.RawMessage("[]") // as a capture says that there is none
		}
	}
	return state
}

// awkward has each kind of cookie and value that a careless copy would change, in the order of a capture.
const awkward = `{"cookies": [
	{"name": "wide", "value": "1", "domain": ".example.test", "path": "/", "expires": LATER, "httpOnly": true, "secure": true, "sameSite": "Strict", "priority": "High"},
	{"name": "__Host-id", "value": "2", "domain": "app.example.test", "path": "/", "expires": -1, "secure": true, "sameSite": "None"},
	{"name": "same", "value": "a=b,\"c\"", "domain": "app.example.test", "path": "/", "expires": -1},
	{"name": "same", "value": "", "domain": "app.example.test", "path": "/deep", "expires": -1},
	{"name": "chip", "value": "3", "domain": "embed.test", "path": "/", "expires": -1, "secure": true, "sameSite": "None", "partitionKey": "https://example.test", "_crHasCrossSiteAncestor": true}
], "origins": [
	{"origin": "http://plain-example.com", "localStorage": [{"name": "scheme", "value": "http"}]},
	{"origin": "https://app.example.test:8443", "localStorage": [{"name": "", "value": ""}, {"name": "getItem", "value": "é😀\n</script>"}, {"name": "half", "value": "\ud800x"}, {"name": "key", "value": "1"}, {"name": "length", "value": "9"}]},
	{"origin": "https://plain-example.com", "localStorage": [{"name": "scheme", "value": "https"}]}
]}`

func siteThatSets(t *testing.T, cookie string) *httptest.Server {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" { // that request comes at any time
			w.Header().Set("Set-Cookie", cookie)
		}
	}))
	t.Cleanup(site.Close)
	return site
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{Args: signintest.NewGoogle(t).Args})
	var notices []string
	source := savedstate.Source{Browser: browser.Endpoint, Notice: func(text string) { notices = append(notices, text) }}
	capture := func(t *testing.T, sites ...string) savedstate.State {
		t.Helper()
		scope, err := savedstate.ForCopy(sites)
		must(t, err)
		state, err := source.Capture(t.Context(), scope)
		must(t, err)
		return state
	}
	names := func(state savedstate.State) (names []string) {
		for _, cookie := range state.Cookies {
			names = append(names, cookie.Name)
		}
		return names
	}
	want := stateOf(t, awkward)

	t.Run("what goes in comes out", func(t *testing.T) {
		must(t, want.Replace(t.Context(), browser.Endpoint))
		if got := capture(t); !reflect.DeepEqual(got, want) {
			gotJSON, _ := json.Marshal(got)
			t.Errorf("got %s", gotJSON)
		}
	})
	t.Run("a site takes its parent's cookies along", func(t *testing.T) {
		if got := capture(t, "https://APP.example.test/x").Hosts(); !slices.Equal(got, []string{"app.example.test", "example.test"}) {
			t.Errorf("got %v", got)
		}
	})
	t.Run("a cookie that is not UTF-8 is not saved with another value", func(t *testing.T) {
		site := siteThatSets(t, "latin=caf\xe9")
		tab := browsertest.Open(t, browser.Endpoint, site.URL)
		if got := capture(t); !reflect.DeepEqual(got.Cookies, want.Cookies) || !strings.Contains(strings.Join(notices, ""), `"latin" of 127.0.0.1 is left out`) {
			t.Errorf("got the cookies %v, and the notices %q", names(got), notices)
		}
		notices = nil
		browsertest.Eval[any](t, browser.Endpoint, tab, `document.cookie = "latin=; Max-Age=0"; document.cookie`)
	})
	t.Run("a cookie with too long a path blocks neither a save nor a load", func(t *testing.T) {
		browser := browsertest.Start(t, browsertest.Options{})
		site := siteThatSets(t, "deep=1")
		browsertest.Open(t, browser.Endpoint, site.URL+"/"+strings.Repeat("long", 300)+"/")
		must(t, stateOf(t, `{"cookies": [{"name": "user", "value": "1", "domain": "127.0.0.1", "path": "/"}]}`).Replace(t.Context(), browser.Endpoint))
		var said string
		saved, err := savedstate.Source{Browser: browser.Endpoint, Notice: func(text string) { said += text }}.Capture(t.Context(), savedstate.Scope{})
		if err != nil || !slices.Equal(names(saved), []string{"user"}) || !strings.Contains(said, `"deep"`) {
			t.Errorf("got the cookies %v, the notice %q, and %v", names(saved), said, err)
		}
	})
	t.Run("a malformed cookie changes nothing", func(t *testing.T) {
		bad := stateOf(t, `{"cookies": [{"name": "new", "value": "1", "domain": "embed.test", "path": "/"}, {"name": "a;b", "value": "1", "domain": "embed.test", "path": "/"},
			{"name": "last", "value": "1", "domain": "embed.test", "path": "/"}], "origins": [{"origin": "http://plain-example.com", "localStorage": []}]}`)
		if err := bad.Replace(t.Context(), browser.Endpoint); !strings.Contains(fmt.Sprint(err), `the cookie "a;b" of embed.test`) || !reflect.DeepEqual(capture(t), want) {
			t.Errorf("got %v, and the cookies %v", err, names(capture(t)))
		}
	})
	t.Run("a name and a path that the browser spells otherwise", func(t *testing.T) {
		odd := stateOf(t, `{"cookies": [{"name": "odd", "value": "1", "domain": ".bücher.test", "path": "/a b/é"}]}`)
		must(t, odd.Replace(t.Context(), browser.Endpoint))
		must(t, stateOf(t, `{"origins": [{"origin": "https://xn--bcher-kva.test", "localStorage": []}]}`).Replace(t.Context(), browser.Endpoint))
	})
	t.Run("a refused cookie costs a kept state no other", func(t *testing.T) {
		kept := stateOf(t, `{"cookies": [{"name": "a;b", "value": "1", "domain": "kept.test"}, {"name": "good", "value": "1", "domain": "kept.test"}]}`)
		var said string
		must(t, kept.FillIn(t.Context(), browser.Endpoint, func(text string) { said += text }))
		if got := names(capture(t, "kept.test")); !slices.Equal(got, []string{"good"}) || !strings.Contains(said, `"a;b" of kept.test`) {
			t.Errorf("got the cookies %v, and the notice %q", got, said)
		}
		must(t, stateOf(t, `{"origins": [{"origin": "https://kept.test", "localStorage": []}]}`).Replace(t.Context(), browser.Endpoint))
	})
	t.Run("storage that does not fit leaves the old", func(t *testing.T) {
		huge := stateOf(t, `{"origins": [{"origin": "http://plain-example.com", "localStorage": [{"name": "x", "value": "`+strings.Repeat("x", 11<<20)+`"}]}]}`)
		if err := huge.Replace(t.Context(), browser.Endpoint); err == nil || !reflect.DeepEqual(capture(t), want) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("only the file's hosts are replaced", func(t *testing.T) {
		other := stateOf(t, `{"cookies": [{"name": "other", "value": "1", "domain": "app.example.test", "path": "/"}, {"name": "crumb", "value": "1", "domain": "embed.test", "path": "/"}],
			"origins": [{"origin": "https://app.example.test:8443", "localStorage": [{"name": "only", "value": "1"}]}]}`)
		must(t, other.Replace(t.Context(), browser.Endpoint))
		got := capture(t)
		if !slices.Equal(names(got), []string{"wide", "other", "crumb"}) || !reflect.DeepEqual(got.Origins, []savedstate.Origin{want.Origins[0], other.Origins[0], want.Origins[2]}) {
			t.Errorf("got %v and %d origins", names(got), len(got.Origins))
		}
	})
	t.Run("a cookie that the browser drops is an error", func(t *testing.T) {
		var many savedstate.State
		for i := range 200 {
			many.Cookies = append(many.Cookies, savedstate.Cookie{Name: fmt.Sprint("c", i), Value: "1", Domain: "many.test", Path: "/"})
		}
		if err := many.Replace(t.Context(), browser.Endpoint); err == nil || !strings.Contains(err.Error(), "did not keep") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("Google is copied only by name, and a stray cookie of its costs no login", func(t *testing.T) {
		browsertest.Open(t, browser.Endpoint, "https://accounts.google.com/signin")
		if capture(t).HasGoogleLogin() || len(notices) != 1 {
			t.Errorf("Google's login was copied unasked, or left out in silence: %v", notices)
		}
		must(t, stateOf(t, `{"cookies": [{"name": "NID", "value": "1", "domain": ".google.com", "path": "/"}]}`).Replace(t.Context(), browser.Endpoint))
		if got := names(capture(t, "google.com")); !slices.Equal(got, []string{"NID", "SID"}) {
			t.Errorf("got %v", got)
		}
	})
	t.Run("neither the site nor its service worker hears of it", func(t *testing.T) {
		site := signintest.NewSite(t)
		var heard atomic.Bool
		site.Mux.HandleFunc("/bp-state", func(http.ResponseWriter, *http.Request) { heard.Store(true) })
		site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `onfetch = (event) => event.respondWith(new Response("<script>localStorage.clear()</script>", {headers: {"Content-Type": "text/html"}}))`)
		})
		site.Page("/app", `<script>localStorage.token = "1"; navigator.serviceWorker.register("/worker.js"); navigator.serviceWorker.ready.then(() => window.ready = true)</script>`)
		liveviewtest.WaitFor(t, browser.Endpoint, browsertest.Open(t, browser.Endpoint, site.App+"/app"), "window.ready")
		if got := capture(t, "127.0.0.1"); len(got.Origins) != 1 || heard.Load() {
			t.Errorf("got %v; the site heard: %v", got, heard.Load())
		}
	})
}

func TestAWindowGetsNoHistoryAndNeedsNoTab(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{Display: browsertest.Display(t), Args: append(signintest.NewGoogle(t).Args, "--keep-alive-for-test")})
	roundTrip := func(host string) {
		t.Helper()
		want := stateOf(t, `{"origins": [{"origin": "http://`+host+`", "localStorage": [{"name": "k", "value": "1"}]}]}`)
		must(t, want.Replace(t.Context(), browser.Endpoint))
		scope, _ := savedstate.Only([]string{host})
		if got, err := (savedstate.Source{Browser: browser.Endpoint}).Capture(t.Context(), scope); err != nil || !reflect.DeepEqual(got.Origins, want.Origins) {
			t.Errorf("%s: got %v, %v", host, got.Hosts(), err)
		}
	}
	roundTrip("beside-a-tab.com")
	browsertest.Open(t, browser.Endpoint, "https://visited.test/")
	tabs, err := browser.Tabs(t.Context())
	must(t, err)
	for _, tab := range tabs {
		must(t, browser.CloseTabs(t.Context(), tab.ID))
	}
	roundTrip("with-no-tab.com")
	browser.Stop()
	history, _ := os.ReadFile(filepath.Join(browser.DataDir, "Default", "History"))
	if own, bps := strings.Contains(string(history), "visited.test"), strings.Contains(string(history), "beside-a-tab"); !own || bps {
		t.Errorf("the history has the person's visit: %t, and bp's: %t", own, bps)
	}
}

func TestTheHeadlessShellsOriginsComeFromItsFiles(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"shell": {"port": $PORT, "browser": "headless-shell", "args": ["--host-resolver-rules=MAP * ~NOTFOUND"]}}}`)
	numbered := func(from, to, size int) (state savedstate.State) {
		for i := from; i < to; i++ {
			state.Origins = append(state.Origins, stateOf(t, fmt.Sprintf(`{"origins": [{"origin": "https://site%02d.test", "localStorage": [{"name": "k", "value": "%s"}]}]}`, i, strings.Repeat("ab", size))).Origins...)
		}
		return state
	}
	// More than a log holds, so that the first origins end up in a compressed table.
	for _, state := range []savedstate.State{numbered(0, 4, 1), numbered(4, 8, 1<<20), numbered(8, 10, 40_000)} {
		must(t, state.Replace(t.Context(), home.Start("shell").Endpoint))
		home.Stop("shell")
	}
	browser := home.Start("shell")
	entries, _ := os.ReadDir(filepath.Join(browser.Instance.DataDir, "Default", "Local Storage", "leveldb"))
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".ldb") }) {
		t.Errorf("the test made no table: %v", entries)
	}
	must(t, numbered(10, 11, 1).Replace(t.Context(), browser.Endpoint))
	must(t, stateOf(t, `{"origins": [{"origin": "http://only-db.test:81", "indexedDB": [{"name": "a", "version": 1, "stores": []}]}]}`).Replace(t.Context(), browser.Endpoint))
	got, err := home.Board().StateSource(browser).Capture(t.Context(), savedstate.Scope{})
	if err != nil || len(got.Origins) != 12 {
		t.Errorf("got %v, %v", got.Hosts(), err)
	}
}
