package switchboard_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

// fakeBrowser serves discovery and a list of targets, and counts attempts to attach.
func fakeBrowser(t *testing.T, targets []devtools.Target) (server *httptest.Server, upgrades *atomic.Int32) {
	upgrades = new(atomic.Int32)
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case websocket.IsWebSocketUpgrade(r):
			upgrades.Add(1)
		case targets == nil: // approval mode
			http.NotFound(w, r)
		case r.URL.Path == "/json/version":
			fmt.Fprintf(w, `{"Browser": "Fake/1", "webSocketDebuggerUrl": "ws://%s/devtools/browser/1"}`, r.Host)
		default:
			_ = json.NewEncoder(w).Encode(targets)
		}
	}))
	t.Cleanup(server.Close)
	return server, upgrades
}

func TestR1_R2_NobodyIsPromptedOrBilled(t *testing.T) {
	t.Parallel()
	server, upgrades := fakeBrowser(t, nil)
	socket := strings.Replace(server.URL, "http", "ws", 1) + "/?token=hunter2"
	user := bptest.New(t, `{"profiles": {"approval": {"url": "`+server.URL+`"}, "hosted": {"url": "`+socket+`"}}}`)
	for _, summary := range bptest.JSON[[]switchboard.Summary](user, "list") {
		if summary.State != switchboard.Unchecked || strings.Contains(summary.Endpoint, "hunter2") {
			t.Errorf("got %+v", summary)
		}
	}
	user.Expect(3, "approval mode", "switch", "approval")
	user.Run("switch", "hosted")
	user.Run("tabs", "--all")
	user.Run("cdp-url")
	user.Run("status")
	user.Run("clients")
	user.Expect(0, `closed its connections to "hosted"`, "stop", "--all")
	if upgrades.Load() != 0 {
		t.Errorf("%d WebSockets were opened", upgrades.Load())
	}
}

func TestR4_TheProxySeesNoLoopbackTraffic(t *testing.T) {
	t.Parallel()
	var seen atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Host, "127.") || strings.HasPrefix(r.Host, "localhost") {
			seen.Add(1)
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "ALL_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	user.Run("switch", "work")
	user.Run("close-tab", user.Run("open-tab", "about:blank"))
	user.Run("stop")
	if seen.Load() != 0 {
		t.Errorf("%d loopback requests reached the proxy", seen.Load())
	}
}

func TestR8_ARemoteBrowserMayRestart(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"lab": {"host": "localhost", "port": $PORT}}}`)
	first := browsertest.Start(t, browsertest.Options{Port: user.Port("PORT")})
	user.Run("switch", "lab")
	before := user.Run("cdp-url", "--ws")
	user.Expect(2, "never stops", "stop")
	user.Expect(2, "never stops", "restart")
	first.Stop()
	user.Expect(3, "never launches", "open-tab", "about:blank")
	browsertest.Start(t, browsertest.Options{Port: user.Port("PORT")})
	if user.Run("cdp-url", "--ws") == before || !strings.Contains(user.Run("tabs"), devtools.BlankPage) {
		t.Error("the new browser was not reached")
	}
}

func TestR10_MuteProfilesHoldNothingUp(t *testing.T) {
	t.Parallel()
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = mute.Close() }()
	healthy, _ := fakeBrowser(t, []devtools.Target{})
	profiles := `"healthy": {"url": "` + healthy.URL + `"}`
	for i := range 40 { // one after the other, these would outlast the command's deadline
		profiles += fmt.Sprintf(`, "mute%d": {"url": "http://%s"}`, i, mute.Addr())
	}
	user := bptest.New(t, `{"profiles": {`+profiles+`, "last": {"url": "`+healthy.URL+`"}}}`)
	for _, summary := range bptest.JSON[[]switchboard.Summary](user, "list") {
		stalled := summary.State == switchboard.Unreachable && strings.Contains(summary.Error, "did not answer the request for /json/version in time")
		if stalled != strings.HasPrefix(summary.Name, "mute") {
			t.Errorf("got %+v", summary)
		}
	}
	user.Run("switch", "healthy")
	user.Expect(3, "in time", "switch", "mute0", "--timeout", "300ms")
	if active := user.Board().Active(); active != "healthy" {
		t.Errorf("%s is active", active)
	}
}

func TestP5_P6_OnlyTabsAreListedAndNoneIsAttachedTo(t *testing.T) {
	t.Parallel()
	targets := []devtools.Target{
		{ID: "A", Type: "page", URL: "chrome://omnibox-popup.top-chrome/"},
		{ID: "B", Type: "page", URL: "chrome-extension://abc/panel.html"},
		{ID: "C", Type: "service_worker", URL: "https://site.test/sw.js"},
		{ID: "D", Type: "iframe", URL: "https://ads.test/"},
		{ID: "E", Type: "browser_ui", URL: "chrome://x/"},
		{ID: "new", Type: "page", URL: "chrome://newtab/"},
	}
	for i := range 300 {
		targets = append(targets, devtools.Target{ID: fmt.Sprint("T", i), Type: "page", URL: "https://site.test/", Title: "\x1b[2J\n"})
	}
	server, upgrades := fakeBrowser(t, targets)
	user := bptest.New(t, `{"profiles": {"lab": {"url": "`+server.URL+`"}}}`).With("BP_PROFILE=lab")
	if tabs := bptest.JSON[[]switchboard.Tab](user, "tabs"); len(tabs) != 301 || tabs[0].ID != "new" || tabs[1].Title != "\x1b[2J\n" || upgrades.Load() != 0 {
		t.Errorf("%d tabs, the first %+v, after %d attachments", len(tabs), tabs[0], upgrades.Load())
	}
	if printed := user.Run("tabs"); strings.Contains(printed, "\x1b") || strings.Count(printed, "\n") != 300 {
		t.Errorf("a title reached the terminal: %.200q", printed)
	}
	user.Expect(2, "300 tabs have an id that starts with", "activate-tab", "t")
}
