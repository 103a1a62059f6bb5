package signin_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin"
	"bp/switchboard/signin/signintest"
)

// Left to itself, the browser holds a site's later changes back for a minute each.
func TestPersistPutsEachRenewedTokenOnDisk(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	home, _ := newHome(t, "")
	browser := home.Start("work")
	source := home.Board().StateSource(browser)
	tab := browsertest.Open(t, browser.Endpoint, site.App+"/whoami")
	for round := range 3 {
		token := fmt.Sprint("renewed-token-", round)
		browsertest.Eval[any](t, browser.Endpoint, tab, fmt.Sprintf("localStorage.token = %q", token))
		if err := signin.Persist(t.Context(), home.Board(), browser); err != nil {
			t.Fatal(err)
		}
		logs, _ := filepath.Glob(filepath.Join(source.ProfileDir, "Local Storage", "leveldb", "*.log"))
		if len(logs) != 1 {
			t.Fatalf("the browser's logs are %v", logs)
		}
		if log, _ := os.ReadFile(logs[0]); !bytes.Contains(log, []byte(token)) {
			t.Fatalf("%s is not on disk", token)
		}
	}
	if state, err := source.Capture(t.Context(), savedstate.Scope{}); err != nil || len(state.Origins) != 1 {
		t.Errorf("bp left storage of its own behind: %v, %v", state.Hosts(), err)
	}
}
