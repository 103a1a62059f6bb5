package cli_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
)

func TestSessionsShareABrowser(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>%s</title><button onclick="clicks++">Go</button><input><script>var clicks = 0</script>`, r.URL.Path[1:])
	}))
	t.Cleanup(site.Close)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work")
	browser := devtools.Local(user.Port("PORT"))
	a, b := user.With("BP_SESSION=a"), user.With("BP_SESSION=b/..")
	open := func(agent *bptest.User, name string) string {
		return bptest.JSON[struct{ Tab string }](agent, "open", site.URL+"/"+name).Tab
	}
	wantIn := func(tab, want string) {
		t.Helper()
		if got := browsertest.Eval[string](t, browser, tab, `document.title + clicks + document.querySelector("input").value`); got != want {
			t.Errorf("the page has %q, want %q", got, want)
		}
	}
	tabA, tabB := open(a, "a"), open(b, "b")

	// P1: each stays in its tab while a person opens and raises others.
	var person string
	for range 2 {
		person = browsertest.Open(t, browser, site.URL+"/person")
		a.Run("click", "button")
		b.Run("click", "button")
	}
	a.Run("snapshot")
	b.Expect(1, "another tab", "click", "@e1")
	wantIn(tabA, "a2")
	wantIn(tabB, "b2")
	wantIn(person, "person0")
	b.Expect(0, `session "a"`, "click", "button", "--tab", tabA[:8])
	a.Expect(0, `session "b/.." has taken or used its tab`, "text")
	if again := a.Expect(0, "", "text"); again.Stderr != "" {
		t.Errorf("told twice: %s", again.Stderr)
	}

	// P2: a newcomer reads and fills a person's tab, and leaves it as it is.
	user.Expect(1, "has no current tab", "click", "button")
	user.Expect(0, "using the front one: "+person[:8], "snapshot")
	user.Run("fill", "input", "typed")
	killed := user.Command("eval", "new Promise(() => { window.attached = true })")
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	liveviewtest.WaitFor(t, browser, person, "window.attached")
	own := open(user, "own")
	_ = killed.Process.Kill()
	_ = killed.Wait()
	wantIn(person, "person0typed")
	wantIn(own, "own0")

	// P6: navigation leaves no tabs behind.
	before := user.Run("tabs")
	for i := range 50 {
		user.Run("open", fmt.Sprint(site.URL, "/own#", i))
	}
	if after := user.Run("tabs"); strings.Count(after, "\n") != strings.Count(before, "\n") {
		t.Errorf("tabs before:\n%s\nand after:\n%s", before, after)
	}

	// P1: a session whose tab has closed is not moved to another.
	user.Run("close-tab", tabA)
	a.Expect(1, tabB[:8], "snapshot")
	a.Expect(1, "is gone", "click", "button")
	if fresh := open(a, "a"); fresh == tabB || fresh == person || fresh == own {
		t.Errorf("session a took tab %s", fresh)
	}
	wantIn(tabB, "b2")
}

// TestP3_P5_P6_AmongManyOddTargets puts a real tab behind a listing of the
// browser's own pop-ups and 300 tabs that never answer.
func TestP3_P5_P6_AmongManyOddTargets(t *testing.T) {
	t.Parallel()
	chromium := browsertest.Start(t, browsertest.Options{})
	live := browsertest.Open(t, chromium.Endpoint, "data:text/html,<button>Live</button>")
	targets := []devtools.Target{
		{ID: "POPUP", Type: "page", URL: "chrome://omnibox-popup.top-chrome/"}, {ID: "PANEL", Type: "page", URL: "chrome-extension://abc/panel.html"},
		{ID: "WORKER", Type: "worker"}, {ID: "FRAME", Type: "iframe"}, {ID: live, Type: "page", URL: "https://live.test/"},
	}
	for i := range 300 {
		targets = append(targets, devtools.Target{ID: fmt.Sprintf("SILENT%03d", i), Type: "page", URL: "https://silent.test/"})
	}
	var attached atomic.Int32
	behind, _ := url.Parse(chromium.URL())
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/json/list":
			_ = json.NewEncoder(w).Encode(targets)
		case "/json/version":
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
		default:
			relayUnless(w, r, "ws://"+behind.Host+r.URL.Path, func(call string) bool {
				isOdd := strings.Contains(call, `"Target.attachToTarget"`) && !strings.Contains(call, live)
				if isOdd {
					attached.Add(1)
				}
				return isOdd
			})
		}
	}))
	t.Cleanup(fake.Close)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"far": {"host": "127.0.0.1", "port": %d}}}`, fake.Listener.Addr().(*net.TCPAddr).Port)).With("BP_PROFILE=far")
	if snapshot := user.Run("snapshot"); !strings.Contains(snapshot, `button "Live"`) || attached.Load() != 0 {
		t.Errorf("after attaching to %d other targets:\n%s", attached.Load(), snapshot)
	}
	var silent bptest.Result
	browsertest.Eventually(t, "a command that gets as far as the silent tab", func() bool {
		silent = user.Try("snapshot", "--tab", "SILENT007", "--timeout", "2s")
		return attached.Load() > 0
	})
	if silent.Code != 3 || !strings.Contains(silent.Stderr, "in time") { // it is the browser that does not attach
		t.Errorf("in the silent tab: %+v", silent)
	}
	user.Run("click", "button")
}

// relayUnless passes a WebSocket on to an address, without the calls that are to go unanswered.
func relayUnless(w http.ResponseWriter, r *http.Request, address string, unanswered func(call string) bool) {
	far, reply, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		return
	}
	defer func() { _, _ = reply.Body.Close(), far.Close() }()
	near, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = near.Close() }()
	go func() {
		for kind, message, err := far.ReadMessage(); err == nil; kind, message, err = far.ReadMessage() {
			_ = near.WriteMessage(kind, message)
		}
	}()
	for kind, call, err := near.ReadMessage(); err == nil; kind, call, err = near.ReadMessage() {
		if !unanswered(string(call)) {
			_ = far.WriteMessage(kind, call)
		}
	}
}
