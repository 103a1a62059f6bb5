package switchboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/signin/signintest"
)

func TestTheNextCommandClosesAKilledOnesScratchTab(t *testing.T) {
	t.Parallel()
	// The page never finishes, so each check lasts until it is killed.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><input>")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(site.Close)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work")
	browser := user.Start("work").Endpoint
	check := func(path string) (tab string, kill func()) {
		cmd := user.Command("health", "--timeout", "10m", site.URL+path)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		tab = signintest.TabAt(t, browser, site.URL+path)
		browsertest.Eventually(t, "the page", func() bool { return browsertest.Eval[bool](t, browser, tab, `!!document.querySelector("input")`) })
		return tab, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	}
	_, killLeft := check("/left")
	taken, killTaken := check("/taken")
	if user.Run("start"); !strings.Contains(tabURLs(t, browser), "/left") {
		t.Fatal("the tab of a running check was closed")
	}
	killLeft()
	killTaken()
	conn, err := browser.DialTarget(t.Context(), taken)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Call(t.Context(), "Runtime.evaluate", map[string]any{"expression": "0", "userGesture": true}, nil); err != nil {
		t.Fatal(err)
	}

	user.Run("start")
	if urls := tabURLs(t, browser); strings.Contains(urls, "/left") || !strings.Contains(urls, "/taken") || !strings.Contains(urls, devtools.BlankPage) {
		t.Errorf("want only the abandoned tab gone, and these are open: %s", urls)
	}
	if notes, err := os.ReadDir(user.Dir + "/state/browsers/work/scratch"); err != nil || len(notes) > 0 {
		t.Errorf("the notes %v are left: %v", notes, err)
	}
}
