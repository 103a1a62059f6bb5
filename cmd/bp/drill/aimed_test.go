//go:build linux

package drill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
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

	stop := user.Command("stop")
	must(t, stop.Start())
	browsertest.Eventually(t, "the request to quit", func() bool {
		record, err := os.ReadFile(filepath.Join(user.Board().StateDir(user.Profile("shell")), "launch.json"))
		return err != nil || strings.Contains(string(record), `"closing"`)
	})
	_ = stop.Process.Kill()
	_ = stop.Wait()
	wantLogin("after a kill in mid-stop")
}
