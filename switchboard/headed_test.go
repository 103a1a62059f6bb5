package switchboard_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard"
	"bp/switchboard/signin/signintest"
)

func onDesktop(t *testing.T, configText string) (user *bptest.User, display string) {
	display = browsertest.Display(t)
	return bptest.New(t, configText).With("DISPLAY=" + display), display
}

func TestL1_LoginsLastHeaded(t *testing.T) {
	t.Parallel()
	site := newLoginSite(t)
	user, _ := onDesktop(t, `{"profiles": {"work": {"port": $PORT}}}`)
	browser, last := devtools.Local(user.Port("PORT")), "-"
	for round := range 21 {
		user.Expect(0, "with a window", "start", "work")
		next := fmt.Sprint("user", round)
		user.Run("close-tab", "-p", "work", site.visit(t, browser, last, next))
		user.Run("stop", "work")
		last = next
	}

	// A window's tabs come back, even after a headless run, and the login goes both ways.
	user.Run("start", "work")
	browsertest.Open(t, browser, site.URL+"/reading")
	user.Run("restart", "--headless", "work")
	if urls := tabURLs(t, browser); urls != devtools.BlankPage {
		t.Fatalf("the headless run has old tabs: %s", urls)
	}
	site.visit(t, browser, last, "agent")
	user.Run("restart", "work")
	browsertest.Eventually(t, "the window's tabs", func() bool { return strings.Contains(tabURLs(t, browser), "/reading") })
	site.visit(t, browser, "agent", "")
}

func TestP5_TheLastTabLeavesAWindowToBeHad(t *testing.T) {
	t.Parallel()
	user, display := onDesktop(t, `{"profiles": {"work": {"port": $PORT}, "theirs": {"host": "127.0.0.1", "port": $PORT2}}}`)
	windowShows := func(title string) bool {
		search := exec.Command(browsertest.Program(t, "xdotool"), "search", "--onlyvisible", "--name", title)
		search.Env = []string{"DISPLAY=" + display}
		return search.Run() == nil
	}
	browsertest.Start(t, browsertest.Options{Display: display, Port: user.Port("PORT2")})
	for _, name := range []string{"work", "theirs"} {
		user.Run("switch", name)
		before := user.Run("cdp-url", "--ws")
		for _, tab := range bptest.JSON[[]switchboard.Tab](user, "tabs") {
			user.Run("close-tab", tab.ID)
		}
		user.Run("open-tab", "data:text/html,<title>seen-"+name+"</title>")
		browsertest.Eventually(t, "a visible window", func() bool { return windowShows("seen-" + name) })
		if user.Run("cdp-url", "--ws") != before {
			t.Errorf("%s: the browser quit with its last tab", name)
		}
	}
}

func TestR15_ASecondChromeProfileIsNeverDriven(t *testing.T) {
	t.Parallel()
	site := newLoginSite(t)
	user, display := onDesktop(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "data"}}}`)
	browser := devtools.Local(user.Port("PORT"))
	user.Run("switch", "work")
	site.visit(t, browser, "-", "ada")

	second := exec.Command("chromium", "--no-sandbox", "--user-data-dir="+user.Dir+"/data", "--profile-directory=Profile 1", site.URL+"/second")
	second.Env = append(second.Environ(), "DISPLAY="+display)
	if said, err := second.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	// New tabs follow the window that was active last, and no window manager gives the new one the focus.
	tab := signintest.TabAt(t, browser, site.URL+"/second")
	browsertest.Eventually(t, "the refusal", func() bool {
		return browser.ActivateTab(t.Context(), tab) == nil && strings.Contains(user.Try("cdp-url").Stderr, "another of its Chrome profiles")
	})
	user.Expect(3, "another of its Chrome profiles", "open-tab", site.URL)
	user.Run("restart")
	site.visit(t, browser, "ada", "")
	user.Run("stop")

	// Started by hand on the other profile, it is refused by name.
	browsertest.Start(t, browsertest.Options{Port: user.Port("PORT"), DataDir: user.Dir + "/data", Args: []string{"--profile-directory=Profile 1"}})
	user.Expect(3, "", "tabs")
	// A command gives a busy browser five seconds to tell, and then refuses it as too slow.
	patiently, cancel := context.WithTimeout(t.Context(), browsertest.Patience)
	defer cancel()
	if err := user.Board().Local(user.Profile("work")).Inspect(patiently).Err; !strings.Contains(fmt.Sprint(err), `its Chrome profile "Profile 1"`) {
		t.Errorf("got %v", err)
	}
}
