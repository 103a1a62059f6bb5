package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/launcher/datadir"
	"bp/switchboard"
)

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"workshop": {"port": $PORT}, "homestead": {"port": $PORT2}}}`)
	trap := filepath.Join(user.Dir, "expanded")
	user.Run("open-tab", "-p", "workshop", "data:text/html,<title>Inbox $(touch "+trap+")</title>")
	var tabs []switchboard.Tab
	browsertest.Eventually(t, "the title", func() bool {
		tabs = bptest.JSON[[]switchboard.Tab](user, "tabs", "-p", "workshop")
		return len(tabs) == 2 && tabs[0].Title == "Inbox $(touch "+trap+")"
	})
	for _, shell := range []struct{ name, bare, setup string }{
		{"bash", "--norc", "source /usr/share/bash-completion/bash_completion; source <(bp completion bash)"},
		{"zsh", "-f", "autoload -U compinit; compinit -u -D; source <(bp completion zsh)"},
		{"fish", "--no-config", "bp completion fish | source"},
	} {
		t.Run(shell.name, func(t *testing.T) {
			term := bptest.OpenTerminal(t, user, 200, 40, browsertest.Program(t, shell.name), shell.bare)
			term.Press(shell.setup+"; echo ready-to''-go", "Enter")
			term.Await(`^ready-to-go`)
			for typed, want := range map[string]string{
				"bp switch wo":          `bp switch workshop`,
				"bp reset ho":           `bp reset homestead`,
				"bp tabs --profile h":   `--profile homestead`,
				"bp add x --browser ed": `--browser edge`,
				"bp -p workshop close-tab " + tabs[1].ID[:8] + " ": `close-tab \w+ ` + tabs[0].ID[:8],
				"bp -p workshop text --tab " + tabs[1].ID[:6]:      `--tab ` + tabs[1].ID[:8],
			} {
				term.Insist(want, func() { term.Press("C-e", "C-u", typed, "Tab") })
			}
			term.Insist(tabs[0].ID[:8]+`.*Inbox`, func() { term.Press("C-e", "C-u", "bp -p workshop activate-tab ", "Tab", "Tab", "Tab") })
			if _, err := os.Stat(trap); err == nil {
				t.Error("the shell ran a tab's title")
			}
		})
	}
	if state := bptest.JSON[switchboard.Status](user, "status", "homestead").State; state != switchboard.Stopped {
		t.Errorf("completing left a browser %s", state)
	}
}

func TestALongTitleIsCutOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work")
	title := strings.Repeat("long", 60)
	user.Run("open", "about:blank")
	user.Run("eval", "document.title = '"+title+"'")
	browsertest.Eventually(t, "the whole title", func() bool { return strings.Contains(user.Run("tabs"), title) })
	bptest.OpenTerminal(t, user, 100, 10, "sh", "-c", "bp tabs -p work; cat").Await(`^\* \w{8}  (long){12}l\S+  about:blank`)
}

func TestResetAsksOnATerminal(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	dir := user.Profile("work").DataDir
	if _, err := datadir.Claim(dir, "Default"); err != nil {
		t.Fatal(err)
	}
	for _, answer := range [][]string{{"Enter"}, {"no", "Enter"}, {"C-d"}, {"C-c"}, {"y", "Enter"}} {
		term := bptest.OpenTerminal(t, user, 200, 10, "sh", "-c", `trap : INT; bp reset work; echo "exit $?"; cat`)
		term.Await(`delete every login of "work".*\[y/N\]`)
		term.Press(answer...)
		agreed := answer[0] == "y"
		term.Await(map[bool]string{true: `exit 0`, false: `exit 1`}[agreed])
		if erased := datadir.Size(dir) == 0; erased != agreed {
			t.Errorf("after %v, erased is %v:\n%s", answer, erased, term.Screen())
		}
	}
}

func TestSwitchOffersAList(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"acme": {"url": "ws://127.0.0.1:$PORT/a", "note": "Ada at Acme"}, "birch": {"url": "ws://127.0.0.1:$PORT/b"}}}`)
	term := bptest.OpenTerminal(t, user, 80, 24, "sh", "-c", "bp switch; bp use; bp switch; cat")
	term.Await(`1  acme   Ada at Acme\n +2  birch\nSwitch to`)
	term.Press("2", "Enter")
	term.Await(`Switched to birch(?s:.*)\*  2  birch`)
	term.Press("ac", "Enter")
	term.Await(`Switched to acme`)
	term.Press("Enter")
	term.Await(`nothing has changed`)
}
