//go:build unix

package keeper_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
)

// promisedAge is how old a login must be to survive anything.
const promisedAge = 2 * time.Second

// signInAndKill has another tool sign in, and ends the browser and its keeper at once, as a shutdown or a crash would.
func signInAndKill(t *testing.T, user *bptest.User, site, name string, signal syscall.Signal, closeTabs bool) {
	t.Helper()
	user.Run("start", "work")
	browser, keeper := processes(t, user)
	// Not by a tab at /login, which a window would restore, and so sign in again.
	browsertest.Eval[any](t, port(user), browsertest.Open(t, port(user), site), fmt.Sprintf(`fetch("/login?user=%s").then(() => localStorage.user = %[1]q)`, name))
	if closeTabs {
		tabs, err := port(user).Tabs(t.Context())
		bptest.Check(t, err)
		for _, tab := range tabs {
			bptest.Check(t, port(user).CloseTabs(t.Context(), tab.ID))
		}
	}
	time.Sleep(loginAge)
	bptest.Check(t, syscall.Kill(-process.Group(browser.PID), signal))
	_ = syscall.Kill(keeper.PID, signal) // it may have ended with the browser
	awaitEnd(t, "the browser", browser)
	user.Expect(0, "started", "start", "work")
	wantSignedIn(t, port(user), site, name)
}

func TestALoginSurvivesAShutdownAndACrash(t *testing.T) {
	t.Parallel()
	for name, members := range map[string]string{"headless": `"headless": true`, "headed": `"headless": false`, "shell": `"browser": "headless-shell"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user, site := bptest.New(t, `{"profiles": {"work": {"port": $PORT, `+members+`}}}`), newSite(t)
			if name == "headed" {
				user = user.With("DISPLAY=" + browsertest.Display(t))
			}
			for round := range killRounds {
				signInAndKill(t, user, site, fmt.Sprint("terminated", round), syscall.SIGTERM, false)
				signInAndKill(t, user, site, fmt.Sprint("killed", round), syscall.SIGKILL, round%2 == 0)
			}
		})
	}
}
