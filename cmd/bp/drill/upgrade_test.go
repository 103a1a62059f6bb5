//go:build linux && drill

package drill

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
)

// releasedCommit is version 0.1.0.
const releasedCommit = "8ff8807"

func buildReleased(t *testing.T) string {
	dir := t.TempDir()
	build := exec.Command("sh", "-ec", `git archive "$1" | tar -x -C "$2"; cd "$2"; go build -o bp ./cmd/bp`, "build", releasedCommit, dir)
	build.Dir = browsertest.Root()
	if said, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s from the project's history: %v\n%s", releasedCommit, err, said)
	}
	return filepath.Join(dir, "bp")
}

// TestUpgrade has this build take over what the released one has stored and left running.
func TestUpgrade(t *testing.T) {
	released, site := buildReleased(t), newSite(t)
	user := bptest.New(t, `{"profiles": {
		"plain": {"port": $PORT1}, "kept": {"port": $PORT2, "keep": "state"}, "shell": {"port": $PORT3, "browser": "headless-shell"},
		"window": {"port": $PORT4, "headless": false}, "stopped": {"port": $PORT5}, "stopped-kept": {"port": $PORT6, "keep": "state"},
		"empty": {"port": $PORT7},
	}}`).With("DISPLAY=" + browsertest.Display(t))
	before := func(args ...string) string {
		t.Helper()
		cmd := user.Command(args...)
		cmd.Path = released
		said, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("the released bp %s: %v\n%s", strings.Join(args, " "), err, said)
		}
		return string(said)
	}
	wantLogin := func(when, profile, login string) {
		t.Helper()
		user.Run("-p", profile, "open", site.url+"/home")
		if text := user.Run("-p", profile, "text"); !strings.Contains(text, "Welcome, "+login+".") {
			t.Errorf("%s, the login of %s is lost: %s", when, profile, text)
		}
	}

	running, stopped := []string{"plain", "kept", "shell", "window"}, []string{"stopped", "stopped-kept"}
	for _, profile := range append(running, stopped...) {
		before("start", profile) // in a browser that it has just started, its open fails now and then
		before("-p", profile, "open", site.url+"/login?as="+profile)
		before("-p", profile, "open", site.form(profile))
	}
	before("switch", "plain")
	before("cdp-url", "--follow")
	before("state", "save", "logins.age")
	before("health", site.url+"/home", "--expect", "Welcome, plain.")
	_, ref, _ := strings.Cut(before("snapshot"), `button "Go" `)
	for _, profile := range stopped {
		before("stop", profile)
	}
	oldServer, _ := user.Board().Server().Find()

	if tabs := user.Expect(0, "open to every user", "tabs").Stdout; !regexp.MustCompile(`(?m)^\* .*/form`).MatchString(tabs) {
		t.Errorf("the session has lost its tab:\n%s", tabs)
	}
	if _, newRef, _ := strings.Cut(user.Run("snapshot"), `button "Go" `); ref == "" || newRef == "" {
		t.Errorf("the button's ref was %q and is %q", ref, newRef)
	}
	if server, ok := user.Board().Server().Find(); !ok || server.Process == oldServer.Process || oldServer.Process.Alive() {
		t.Error("the old switchboard, which lets every user in, was not replaced")
	}
	for _, profile := range running {
		old := bptest.JSON[switchboard.Status](user, "status", profile).PID
		wantLogin("in the browser that was left running", profile, profile)
		if now := bptest.JSON[switchboard.Status](user, "status", profile).PID; now != old {
			t.Errorf("%s was restarted unasked", profile)
		}
		user.Run("restart", profile)
		wantLogin("after a restart", profile, profile)
		if pid := bptest.JSON[switchboard.Status](user, "status", profile).PID; strings.Contains(process.CommandLine(pid), "--remote-debugging-port") {
			t.Errorf("%s still has its port open", profile)
		}
	}
	for _, profile := range stopped {
		wantLogin("in the folder that was left", profile, profile)
	}
	user.Run("-p", "empty", "state", "load", "logins.age")
	wantLogin("from the saved state", "empty", "plain")
	user.Run("health", site.url+"/home", "--expect", "Welcome, plain.")
	if log, _ := os.ReadFile(filepath.Join(user.Paths.State, "browsers", "plain", "health.jsonl")); strings.Count(string(log), "signed_in") != 2 {
		t.Errorf("the health log is now:\n%s", log)
	}
}
