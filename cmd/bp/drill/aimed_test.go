//go:build linux

package drill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/process"
)

// TestAimedKills hits moments that random kills seldom do.
func TestAimedKills(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	user := bptest.New(t, `{"profiles": {"shell": {"port": $PORT, "browser": "headless-shell", "binary": "$HOME_DIR/browser"}}}`).With("BP_PROFILE=shell")
	user.Script("browser", `[ -z "$KILL_BP" ] || kill -s KILL $PPID
exec `+browsertest.Program(t, "chromium-headless-shell")+" "+strings.Join(browsertest.OfflineFlags, " ")+` "$@"`)
	wantLogin := func(when string) {
		t.Helper()
		user.Run("open", site.url+"/home")
		if text := user.Run("text"); !strings.Contains(text, "Welcome, ada.") {
			t.Errorf("%s, the login is lost: %s", when, text)
		}
	}
	user.Run("open", site.url+"/login?as=ada")
	user.Run("stop")
	user.With("KILL_BP=1").Expect(-1, "", "start")
	wantLogin("after a kill in mid-launch")

	// A stop is brief, so it is tried until the kill comes before its end.
	recordPath := filepath.Join(user.Board().StateDir(user.Profile("shell")), "launch.json")
	isClosing := func() bool {
		record, _ := os.ReadFile(recordPath)
		return strings.Contains(string(record), `"closing"`)
	}
	browsertest.Eventually(t, "a kill in mid-stop", func() bool {
		stop := user.Command("stop")
		must(t, stop.Start())
		command, _ := process.Identify(stop.Process.Pid)
		for command.Alive() && !isClosing() {
			time.Sleep(time.Millisecond)
		}
		_ = stop.Process.Kill()
		landed := stop.Wait() != nil && isClosing()
		wantLogin("after a kill in mid-stop")
		return landed
	})
}
