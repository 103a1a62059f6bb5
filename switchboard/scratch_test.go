package switchboard_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/target"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/signin/signintest"
)

func TestAKilledCommandsScratchTabIsClosed(t *testing.T) {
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
	check := func(path string) (kill func()) {
		cmd := user.Command("health", "--timeout", "10m", site.URL+path)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		tab := signintest.TabAt(t, browser, site.URL+path)
		browsertest.Eventually(t, "the page", func() bool { return browsertest.Eval[bool](t, browser, tab, `!!document.querySelector("input")`) })
		return func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	}
	kill, killOther := check("/killed"), check("/running")
	defer killOther()
	kill()
	browsertest.Eventually(t, "the tab to close", func() bool { return !strings.Contains(tabURLs(t, browser), "/killed") })
	if urls := tabURLs(t, browser); !strings.Contains(urls, "/running") || !strings.Contains(urls, devtools.BlankPage) {
		t.Errorf("want only the abandoned tab gone, and these are open: %s", urls)
	}
}

func TestAScratchTabThatOpensAfterItsCommandHasEndedIsClosed(t *testing.T) {
	t.Parallel()
	browser := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).Start("work").Endpoint
	watcher, err := browser.DialBrowser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	events := watcher.Listen("Target.targetCreated", "Target.targetDestroyed")
	hasty, err := browser.DialBrowser(t.Context())
	if err := errors.Join(err, watcher.Call(t.Context(), "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true), nil)); err != nil {
		t.Fatal(err)
	}
	const address = devtools.BlankPage + "#scratch"
	hasty.Send(t.Context(), "Target.createTarget", devtools.ScratchTabArgs{CreateTargetArgs: *target.NewCreateTargetArgs(address), IsScratch: true})
	hasty.Close()
	var opened target.ID
	browsertest.Eventually(t, "the tab to open and close", func() bool {
		for event, ok := events.Poll(); ok; event, ok = events.Poll() {
			var created target.CreatedReply
			var destroyed target.DestroyedReply
			if err := errors.Join(event.Decode(&created), event.Decode(&destroyed)); err != nil {
				t.Fatal(err)
			}
			if created.TargetInfo.URL == address {
				opened = created.TargetInfo.TargetID
			} else if opened != "" && destroyed.TargetID == opened {
				return true
			}
		}
		return false
	})
}
