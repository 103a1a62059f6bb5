package manage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard/signin/signintest"
)

func TestATemporaryProfileLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	stateDir := filepath.Join(user.Paths.State, "browsers", "trial")
	// It reads the files itself, since any command would clear up.
	isGone := func() bool {
		text, _ := os.ReadFile(user.Paths.File)
		active, _ := os.ReadFile(filepath.Join(user.Paths.State, "active"))
		_, err := os.Stat(stateDir)
		return err != nil && !strings.Contains(string(text)+string(active), "trial")
	}
	expectGone := func(after string) {
		t.Helper()
		if !isGone() {
			t.Fatalf("something is left after %s", after)
		}
	}
	type pids struct {
		PID    int `json:"pid"`
		Keeper int `json:"keeper_pid"`
	}
	addAndStart := func(flags ...string) pids {
		user.Run(append([]string{"add", "trial", "--temp", "--port", "$PORT2"}, flags...)...)
		user.Run("switch", "trial")
		return bptest.JSON[pids](user, "status")
	}
	kill := func(pid int) {
		id, _ := process.Identify(pid)
		id.Kill()
		id.Wait(t.Context(), browsertest.Patience)
	}

	site.SignIn(t, start(t, user, "work"))
	user.Run("clone", "work", "trial", "--all-sites", "--temp", "--port", "$PORT2")
	user.Run("stop", "work")
	user.Run("switch", "trial")
	user.Run("restart", "trial")
	site.ExpectLogin(t, start(t, user, "trial"), true)
	user.Expect(2, "is temporary", "rename", "trial", "kept")
	user.Expect(0, "has been deleted", "stop", "trial")
	expectGone("a stop")

	kill(addAndStart().PID)
	browsertest.Eventually(t, "the keeper to clear up after a crash", isGone)

	both := addAndStart()
	kill(both.Keeper)
	kill(both.PID)
	browsertest.Eventually(t, "a command to clear up after both have crashed", func() bool { return user.Try("list").Code == 0 && isGone() })

	user.Run("add", "trial", "--temp", "--port", "$PORT2", "--idle-stop", "2s")
	user.Try("start", "trial")
	browsertest.Eventually(t, "an idle one to go", isGone)

	user.Run("add", "trial", "--temp", "--port", "$PORT2")
	must(t, os.Chtimes(stateDir, time.Time{}, time.Now().Add(-2*time.Hour)))
	user.Run("list")
	expectGone("hours without a start")
}
