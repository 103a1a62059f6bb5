//go:build linux

package service_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// systemctl stands in for a user's systemd, which a container lacks. It runs the unit's own lines.
const systemctl = `echo "systemctl $*" >> "$HOME_DIR/calls"
unit=$XDG_CONFIG_HOME/systemd/user/$3
case $2 in
restart) cd /; sh -c "exec env -i $(sed -n 's/^Environment=//p; s/^ExecStart=//p' "$unit" | tac | tr '\n' ' ')" >/dev/null 2>&1 & ;;
disable) bp serve --stop ;;
esac`

func newUser(t *testing.T, loginctl string) *bptest.User {
	user := bptest.New(t, "{}")
	user.Script("systemctl", systemctl)
	user.Script("loginctl", `echo "loginctl $*" >> "$HOME_DIR/calls"; `+loginctl)
	return user.With("PATH="+user.Dir+":"+os.Getenv("PATH"), "XDG_CONFIG_HOME="+filepath.Join(user.Dir, "my config"))
}

func TestInstallStartsAtBootAndServesTheSameConfig(t *testing.T) {
	t.Parallel()
	user := newUser(t, "echo Linger=no")
	user.Run("cdp-url", "--follow")
	unit := user.Run("serve", "--install")
	if file, running := user.Board().Server().Find(); !running || file.Background {
		t.Errorf("the unit's switchboard has not taken over: %+v", file)
	}
	text, _ := os.ReadFile(unit)
	calls, _ := os.ReadFile(filepath.Join(user.Dir, "calls"))
	for _, want := range []string{"\nKillMode=process\n", "\nWantedBy=default.target\n", "loginctl enable-linger", "systemctl --user enable " + unit} {
		if !strings.Contains(string(text)+string(calls), want) {
			t.Errorf("want %q in:\n%s%s", want, text, calls)
		}
	}
	if said, err := exec.Command(browsertest.Program(t, "systemd-analyze"), "verify", unit).CombinedOutput(); err != nil || strings.Contains(string(said), filepath.Base(unit)) {
		t.Errorf("systemd does not accept the unit: %v\n%s", err, said)
	}

	user.Expect(0, "removed "+unit, "serve", "--uninstall")
	if _, err := os.Stat(unit); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the unit is still there: %v", err)
	}
	user.Expect(0, "was not installed", "serve", "--uninstall")
}

func TestInstallThatWouldNotStartAtBootFailsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	user := newUser(t, "echo Access denied >&2; exit 1")
	if said := user.Expect(1, "Access denied", "serve", "--install").Stderr; !strings.Contains(said, "sudo loginctl enable-linger") {
		t.Errorf("no remedy in: %s", said)
	}
	if units, _ := filepath.Glob(filepath.Join(user.Dir, "*", "systemd", "user", "*")); units != nil {
		t.Errorf("left %v", units)
	}
}
