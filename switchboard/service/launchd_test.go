//go:build unix

package service

import (
	"os"
	"path/filepath"
	"testing"

	"bp/devtools/browsertest"
)

// launchctl stands in for one whose job is disabled, and is listed twice more after a bootout that it calls a failure.
const launchctl = `cd "$(dirname "$0")"
case $1 in
bootout) echo "Boot-out failed: 36: Operation now in progress" >&2; exit 36 ;;
print) echo >>looks; [ $(wc -l <looks) -le 2 ] ;;
enable) touch enabled ;;
bootstrap) [ -e enabled ] && [ $(wc -l <looks) -gt 2 ] && touch loaded ;;
esac`

func TestAgentReplacesOneThatIsSlowToGoAndDisabled(t *testing.T) {
	dir := t.TempDir()
	if err := browsertest.WriteScript(filepath.Join(dir, "launchctl"), launchctl); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	err := launchd{oddJob()}.start(t.Context())
	if _, missing := os.Stat(filepath.Join(dir, "loaded")); err != nil || missing != nil {
		t.Errorf("got %v, %v", err, missing)
	}
}
