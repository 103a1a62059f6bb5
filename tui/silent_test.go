package tui_test

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"bp/cmd/bp/bptest"
	"bp/tui/tuitest"
)

// onSilentTerminal runs a script on a terminal that answers no query, with some text typed ahead.
func onSilentTerminal(t *testing.T, user *bptest.User, typed, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script, bptest.Binary(t))
	// Under TERM=screen or CI=1 the libraries would ask nothing anyway.
	cmd.Env = user.With("TERM=xterm-256color", "CI=", "TMUX=", "SSH_CONNECTION=192.0.2.1 1 192.0.2.2 22").Command().Env
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	if _, err := terminal.WriteString(typed); err != nil {
		t.Fatal(err)
	}
	shown, _ := io.ReadAll(terminal) // ends in an error when the script hangs up
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %q", err, shown)
	}
	for _, query := range []string{"\x1b]10;?", "\x1b]11;?", "\x1b[6n", "\x1b[c"} {
		if strings.Contains(string(shown), query) {
			t.Errorf("the terminal was asked %q", query)
		}
	}
	return string(shown)
}

func TestNoCommandAsksTheTerminalOrEatsInput(t *testing.T) {
	t.Parallel()
	shown := onSilentTerminal(t, bptest.New(t, twoProfiles), "typed ahead\n\x04", `"$0" --version; "$0" list; "$0" --help; read line; echo "<$line>"`)
	if !strings.Contains(shown, "<typed ahead>") {
		t.Errorf("the input was eaten: %q", shown)
	}
}

func TestTypedAheadKeysCopyOverSSH(t *testing.T) {
	t.Parallel()
	browser := serve(t, tuitest.BrowserWithTabs(1))
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}, "lab": {"url": "`+browser+`"}}}`)
	if shown := onSilentTerminal(t, user, "j\nyq", `"$0"`); !strings.Contains(shown, ansi.SetSystemClipboard(browser)) || user.Board().Active() != "lab" {
		t.Errorf("want lab active and its address sent by OSC 52; got %q", shown)
	}
}
