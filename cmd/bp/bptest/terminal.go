package bptest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"bp/devtools/browsertest"
	"bp/tui/tuitest"
)

// Terminal is a test user's terminal, with the bp under test on its PATH.
type Terminal struct {
	tmux *tuitest.Tmux
	user *User
	t    testing.TB
}

// OpenTerminal runs a command in a terminal of that size until the test ends.
func OpenTerminal(t testing.TB, user *User, width, height int, command ...string) *Terminal {
	t.Helper()
	browsertest.Program(t, "tmux")
	env := slices.Concat(os.Environ(), []string{
		"BP_HOME=" + user.Dir, "HOME=" + user.Dir, "NO_COLOR=", "VISUAL=",
		"PATH=" + filepath.Dir(Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}, user.Env)
	tmux, err := tuitest.StartTmux(browsertest.TempDir(t), env, width, height, command...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tmux.Close)
	return &Terminal{tmux: tmux, user: user, t: t}
}

// OpenTUI runs bare bp and waits for its first frame. Once bp has ended, the screen says "exit" and its code.
func OpenTUI(t testing.TB, user *User, width, height int) *Terminal {
	t.Helper()
	term := OpenTerminal(t, user, width, height, "sh", "-c", `bp; echo "exit $?"; cat`)
	term.Await(`q quit`)
	return term
}

// Tmux runs a tmux command, which must succeed.
func (term *Terminal) Tmux(args ...string) string {
	term.t.Helper()
	out, err := term.tmux.Run(args...)
	if err != nil {
		term.t.Fatal(err)
	}
	return out
}

// Press sends keys by tmux's names for them, such as "Enter". Anything else is typed as it is.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	term.Tmux(append([]string{"send-keys", "--"}, keys...)...)
}

// Screen returns the text on the screen.
func (term *Terminal) Screen() string {
	term.t.Helper()
	return term.Tmux("capture-pane", "-p")
}

// Await waits until the screen matches a pattern, in which ports are written as for the config.
func (term *Terminal) Await(pattern string) {
	term.t.Helper()
	term.await(pattern, true, func() {})
}

// AwaitGone waits until the screen no longer matches a pattern.
func (term *Terminal) AwaitGone(pattern string) {
	term.t.Helper()
	term.await(pattern, false, func() {})
}

// Insist repeats a gesture every few seconds until the screen matches a pattern. It is for
// one that bp may rightly miss on a busy machine, such as a double click or a completion.
func (term *Terminal) Insist(pattern string, gesture func()) {
	term.t.Helper()
	var next time.Time
	term.await(pattern, true, func() {
		if time.Now().After(next) {
			gesture()
			next = time.Now().Add(5 * time.Second)
		}
	})
}

func (term *Terminal) await(pattern string, wanted bool, beforeLook func()) {
	term.t.Helper()
	compiled := regexp.MustCompile("(?m)" + term.user.Expand(pattern))
	if !browsertest.Await(func() bool {
		beforeLook()
		return compiled.MatchString(term.Screen()) == wanted
	}) {
		term.t.Fatalf("want a match of %s to be %v, but the screen is:\n%s", compiled, wanted, term.Screen())
	}
}

// The mouse buttons, as a terminal numbers them.
const (
	LeftButton = 0
	WheelDown  = 65
)

// Click presses a button, so many times, on the first place where the screen shows some text.
func (term *Terminal) Click(button, times int, text string) {
	term.t.Helper()
	var before string
	browsertest.Eventually(term.t, text+" on the screen", func() (found bool) {
		before, _, found = strings.Cut(term.Screen(), text)
		return found
	})
	lines := strings.Split(before, "\n")
	event := fmt.Sprintf("\x1b[<%d;%d;%d", button, ansi.StringWidth(lines[len(lines)-1])+1, len(lines))
	events := event + "M"
	if button == LeftButton { // a wheel is never released
		events += event + "m"
	}
	term.Tmux("send-keys", "-l", strings.Repeat(events, times))
}
