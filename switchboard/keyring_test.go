package switchboard_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
)

// startKeyring runs a session bus with an unlocked GNOME keyring, and returns a desktop's variables.
func startKeyring(t *testing.T) []string {
	home := browsertest.TempDir(t)
	env := []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "XDG_CURRENT_DESKTOP=GNOME"}
	start := func(cmd *exec.Cmd) {
		cmd.Env = env
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
	}
	bus := exec.CommandContext(t.Context(), browsertest.Program(t, "dbus-daemon"), "--nofork", "--print-address", "--config-file="+home+"/bus.conf")
	// No service folders, so that the bus starts nothing that would outlive the test.
	if err := os.WriteFile(home+"/bus.conf", []byte(`<busconfig><type>session</type><listen>unix:path=`+home+`/socket</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600); err != nil {
		t.Fatal(err)
	}
	out, _ := bus.StdoutPipe()
	start(bus)
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	env = append(env, "DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address))
	keyring := exec.CommandContext(t.Context(), browsertest.Program(t, "gnome-keyring-daemon"), "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("password")
	start(keyring)
	browsertest.Eventually(t, "the keyring", func() bool {
		ask := exec.Command(browsertest.Program(t, "dbus-send"), "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets/aliases/default",
			"org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Locked")
		ask.Env = env
		said, _ := ask.Output()
		return strings.Contains(string(said), "false")
	})
	return env
}

func TestALaunchWithoutTheKeyringIsRefused(t *testing.T) {
	t.Parallel()
	site := newLoginSite(t)
	cron := bptest.New(t, `{"profiles": {"desk": {"port": $PORT}, "server": {"port": $PORT2}}}`).With("DBUS_SESSION_BUS_ADDRESS=", "XDG_RUNTIME_DIR=")
	session := startKeyring(t)
	desktop := cron.With(session...)
	desk, server := devtools.Local(cron.Port("PORT")), devtools.Local(cron.Port("PORT2"))

	desktop.Run("start", "desk")
	site.visit(t, desk, "-", "ada")
	desktop.Run("stop", "desk")
	cron.Expect(1, "would delete the logins", "start", "desk")
	// A folder that bp has never launched is judged by its cookies.
	if err := os.Remove(cron.Dir + "/profiles/desk/bp-folder.json"); err != nil {
		t.Fatal(err)
	}
	cron.Expect(1, "would delete the logins", "start", "desk")
	wallet, err := dbus.Connect(strings.TrimPrefix(session[len(session)-1], "DBUS_SESSION_BUS_ADDRESS="))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := wallet.RequestName("org.kde.kwalletd6", 0); err != nil {
		t.Fatal(err)
	}
	desktop.With("XDG_CURRENT_DESKTOP=").Expect(1, "cannot tell whether that is KWallet", "start", "desk")
	_ = wallet.Close()
	desktop.Run("start", "desk")
	site.visit(t, desk, "ada", "")
	desktop.Run("stop", "desk")

	// A profile made without a keyring never comes to need one.
	last := "-"
	for _, user := range []*bptest.User{cron, desktop, cron} {
		user.Run("start", "server")
		site.visit(t, server, last, last+"x")
		user.Run("stop", "server")
		last += "x"
	}
}
