package tui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard"
	"bp/tui/tuitest"
)

const twoProfiles = `{"profiles": {"work": {"port": $PORT}, "home": {"port": $PORT2}}}`

func statusOf(user *bptest.User, name string) switchboard.Status {
	return bptest.JSON[switchboard.Status](user, "status", name)
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// titled serves pages whose title is their path.
func titled(t *testing.T) string {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<title>The %s page</title>", r.URL.Path[1:])
	}))
}

func TestSwitchOpenCloseStopQuit(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, twoProfiles), titled(t)
	term := bptest.OpenTUI(t, user, 80, 24)
	term.Await(`work +○ stopped +$PORT +chromium +headless`)
	term.Press("j", "k", "?")
	term.Await(`browsers keep running`)
	term.Press("q")
	term.AwaitGone(`browsers keep running`)
	if _, err := os.Stat(user.Paths.Profiles); err == nil || statusOf(user, "work").State != switchboard.Stopped {
		t.Fatal("looking launched a browser")
	}

	term.Press("Enter")
	term.Await(`\* work +● running +$PORT +chromium +headless +1 `)
	if status := statusOf(user, "work"); !status.Active || status.State != switchboard.Running {
		t.Fatalf("after Enter: %+v", status)
	}
	term.Press("y")
	term.Await(`clipboard: http://127.0.0.1:$PORT`)
	if copied := term.Tmux("show-buffer"); copied != user.Run("cdp-url") {
		t.Errorf("copied %q", copied)
	}

	term.Press("o", site+"/受信箱", "Enter")
	term.Await(`Opened a tab`) // only then is the cursor on it
	term.Await(`The 受信箱 page`)
	term.Press("Tab", "j", "Enter")
	term.Await(`Brought to the front: about:blank`)
	if tabs := bptest.JSON[[]switchboard.Tab](user, "tabs"); len(tabs) != 2 || tabs[0].URL != "about:blank" || tabs[0].Current || tabs[1].Current {
		t.Fatalf("want the blank tab in front, and no session moved; got %+v", tabs)
	}
	term.Press("/", "受信", "Enter", "x")
	term.Await(`Closed: The 受信箱 page`)
	if tabs := bptest.JSON[[]switchboard.Tab](user, "tabs"); len(tabs) != 1 || tabs[0].URL != "about:blank" {
		t.Fatalf("after x: %+v", tabs)
	}

	term.Press("h", "x")
	term.Await(`Stop work\?`)
	term.Press("n", "d")
	term.Await(`no active profile +1 of 2 running`)
	term.Press("x", "y")
	term.Await(`work +○ stopped`)
	if state := statusOf(user, "work").State; state != switchboard.Stopped {
		t.Fatalf("after stopping: %s", state)
	}

	term.Press("j", "Enter", "q") // quitting waits for the switch
	term.Await(`^exit 0`)
	if status := statusOf(user, "home"); !status.Active || status.State != switchboard.Running {
		t.Errorf("after quitting: %+v", status)
	}
}

func TestItFollowsChangesFromOutside(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, twoProfiles)
	term := bptest.OpenTUI(t, user, 130, 30)
	user.Run("switch", "work")
	user.Run("open-tab", titled(t)+"/outside")
	term.Await(`\* work +● running .* 2 (?s:.*)The outside page`)

	user.WriteConfig(`{"profiles": {"work": {"port": $PORT, "color_scheme": "dark"}, "third": {"port": $PORT3}}}`)
	term.Await(`third +○ stopped`)
	term.Await(`The config has changed \(color_scheme\)`)
	term.AwaitGone(`home +○`)
	term.Press("r", "y")
	term.Await(`Restarted work`)
	term.AwaitGone(`config has changed`)

	user.WriteConfig(`{"profiles": {`)
	term.Await(`Press e to edit the config`)
	user.WriteConfig(twoProfiles)
	user.Run("stop", "work")
	term.AwaitGone(`Press e`)
	term.Await(`\* work +○ stopped`)
}

func TestTheFirstProfileIsOffered(t *testing.T) {
	t.Parallel()
	browsertest.HoldChosenPorts(t)
	user := bptest.New(t, `{"defaults": {"binary": "/bin/false"}}`)
	term := bptest.OpenTUI(t, user, 80, 24)
	term.Await(`No profiles yet`)
	term.Press("Enter", "my work", "Enter")
	term.Await(`name must start with a letter`)
	term.Press("C-u", "first", "BTab", "Left", "Enter")
	term.Await(`Cannot start "first": ran /bin/false`) // it went on to switch
	if added := user.Profile("first"); added.Headless == nil || !*added.Headless || user.Board().Active() != "" {
		t.Errorf("want a headless profile, and none active; got %+v", added)
	}
	term.Press("D", "y")
	term.Await(`No profiles yet`)
}

func TestABrokenConfigIsPutRightInTheEditor(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT} oops}}`)
	term := bptest.OpenTUI(t, user.With("EDITOR=sed -i.old s/oops//"), 80, 24)
	term.Await(`line 1`)
	term.Press("e")
	term.Await(`work +○ stopped`)
	browsertest.Eventually(t, "the mouse to be on again", func() bool { return term.Tmux("display", "-p", "#{mouse_any_flag}") == "1\n" })
}

// slowProfile waits, at every launch, until the returned function is called.
func slowProfile(t *testing.T, user *bptest.User, then string) (release func()) {
	gate := filepath.Join(user.Dir, "gate")
	binary := user.Script("slow", `until [ -e `+gate+` ] || [ ! -d $HOME_DIR ]; do sleep 0.05; done; `+then)
	user.WriteConfig(`{"profiles": {"slow": {"port": $PORT, "user_agent": "x", "binary": "` + binary + `"}, "quick": {"url": "` + serve(t, tuitest.BrowserWithTabs(1)) + `"}}}`)
	return func() {
		if err := os.WriteFile(gate, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheLastSwitchWins(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	release := slowProfile(t, user, `exec chromium "$@"`)
	term := bptest.OpenTUI(t, user, 80, 24)
	term.Press("Enter")
	term.Await(`slow +[⠀-⣿] starting`)
	term.Press("j", "Enter")
	term.Await(`\* quick`)
	release()
	term.Await(`slow +● running`)
	if active := user.Board().Active(); active != "quick" {
		t.Errorf("%q is active", active)
	}
}

func TestAFailureOnTheWayOutIsShown(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	release := slowProfile(t, user, `echo out of memory >&2; exit 1`)
	term := bptest.OpenTUI(t, user, 80, 24)
	term.Press("Enter", "q")
	term.Await(`Finishing, then quitting`)
	release()
	term.Await(`out of memory`)
	term.Press("q")
	term.Await(`^exit 0`)
}

func TestTheMouseWorks(t *testing.T) {
	t.Parallel()
	browser := serve(t, tuitest.BrowserWithTabs(50))
	user := bptest.New(t, `{"profiles": {"one": {"url": "`+browser+`"}, "two": {"url": "`+browser+`"}}}`)
	for _, width := range []int{80, 140} {
		term := bptest.OpenTUI(t, user, width, 24)
		term.Click(bptest.LeftButton, 1, "two")
		term.Await(`Tabs in two`)
		term.Click(bptest.LeftButton, 1, "Tab 3 ")
		term.Await(` 4 of 50 `)
		term.Click(bptest.WheelDown, 30, "Tab 3 ") // more than bubbletea reads at once
		term.Await(`Tab 33 (?s:.*) 34 of 50 `)
		term.Insist(`\* one`, func() { term.Click(bptest.LeftButton, 2, "one ") })
		term.Click(bptest.LeftButton, 1, "q quit")
		term.Await(`^exit 0`)
		user.Run("disconnect")
	}
}

func TestR2_AnOpenTUIPromptsAndBillsNobody(t *testing.T) {
	t.Parallel()
	var probes, sockets, billed atomic.Int32
	approval := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if probes.Add(1); websocket.IsWebSocketUpgrade(r) {
			sockets.Add(1)
		}
		http.NotFound(w, r)
	}))
	hosted := "ws" + strings.TrimPrefix(serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { billed.Add(1) })), "http")
	user := bptest.New(t, `{"profiles": {"hosted": {"url": "`+hosted+`/?token=hunter2"}, "approval": {"url": "`+approval+`"}}}`)
	term := bptest.OpenTUI(t, user, 130, 24)
	term.Await(`hosted +\? unchecked(?s:.*)approval +\? unchecked`)
	term.Press("Enter")
	term.Await(`Switched to hosted`)
	term.Press("s")
	term.Await(`hosted is remote and was not checked`)
	for range 3 {
		user.Run("list")
		before := probes.Load()
		browsertest.Eventually(t, "the TUI to look again", func() bool { return probes.Load() > before })
	}
	if sockets.Load() != 0 || billed.Load() != 0 || strings.Contains(term.Screen(), "hunter2") {
		t.Errorf("%d prompts and %d billed requests, with this screen:\n%s", sockets.Load(), billed.Load(), term.Screen())
	}
}

func TestNoColorKeepsTheSelectionVisible(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"lab": {"url": "`+serve(t, tuitest.BrowserWithTabs(1))+`"}}}`)
	colour := regexp.MustCompile(`\x1b\[([0-9]+;)*(3|4|9|10)[0-8][;m]`)
	for _, noColor := range []string{"", "1"} {
		term := bptest.OpenTUI(t, user.With("NO_COLOR="+noColor), 80, 24)
		term.Await(`running +remote|running .* remote`)
		styled := term.Tmux("capture-pane", "-p", "-e")
		if colour.MatchString(styled) != (noColor == "") || !regexp.MustCompile(`7m(\x1b\[[0-9;]*m)* +lab`).MatchString(styled) {
			t.Errorf("with NO_COLOR=%q:\n%q", noColor, styled)
		}
	}
}
