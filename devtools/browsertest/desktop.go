package browsertest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Desktop is a virtual screen with a window manager, and one window in which a person is typing.
type Desktop struct {
	Display string
	// Typing is the id of the person's window.
	Typing string

	t      testing.TB
	events string // the file in which that window records what happens to it
}

// NewDesktop returns once the person's window has the keyboard.
func NewDesktop(t testing.TB) *Desktop {
	t.Helper()
	d := &Desktop{Display: Display(t), t: t, events: filepath.Join(t.TempDir(), "events")}
	d.start(d.command("openbox"))
	Eventually(t, "the window manager", func() bool { return d.command("wmctrl", "-m").Run() == nil })
	events, err := os.Create(d.events)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = events.Close() }()
	editor := d.command("xev", "-geometry", "500x400+100+100", "-event", "focus", "-event", "keyboard")
	editor.Stdout = events
	d.start(editor)
	Eventually(t, "the person's window", func() bool {
		// An openbox that has just started overlooks a new window until something else happens.
		d.Run("xdotool", "search", "--name", "Event Tester", "windowactivate")
		d.Typing = d.Focused()
		return d.Typing != "" && d.count("FocusIn") > 0
	})
	return d
}

func (d *Desktop) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(Program(d.t, program), args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.Display)
	return cmd
}

func (d *Desktop) start(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// Run runs an X program, and returns what it prints, which is nothing if it fails.
func (d *Desktop) Run(program string, args ...string) string {
	out, _ := d.command(program, args...).Output()
	return strings.TrimSpace(string(out))
}

// Focused returns the id of the window that has the keyboard.
func (d *Desktop) Focused() string { return d.Run("xdotool", "getactivewindow") }

// Windows counts the windows of a class, minimized ones too.
func (d *Desktop) Windows(class string) int {
	return strings.Count(d.Run("wmctrl", "-lx"), "."+class+" ")
}

// Shown returns the ids of the windows of a class that are on the screen.
func (d *Desktop) Shown(class string) []string {
	return strings.Fields(d.Run("xdotool", "search", "--onlyvisible", "--class", "^"+class+"$"))
}

// AwaitFront waits until a window of a class has the keyboard.
func (d *Desktop) AwaitFront(class string) {
	d.t.Helper()
	Eventually(d.t, class+" in front", func() bool { return slices.Contains(d.Shown(class), d.Focused()) })
}

// Undisturbed has the person go back to their window, and fails the test if it loses the keyboard during work, however briefly.
func (d *Desktop) Undisturbed(what string, work func()) {
	d.t.Helper()
	d.Run("xdotool", "windowactivate", "--sync", d.Typing)
	d.typeKey()
	before := d.count("FocusOut")
	work()
	if d.Focused() != d.Typing {
		d.t.Fatalf("%s took the keyboard", what)
	}
	if d.typeKey(); d.count("FocusOut") != before {
		d.t.Fatalf("%s took the keyboard for a moment", what)
	}
}

// typeKey returns once the person's window has recorded a key, and so all that came before it.
func (d *Desktop) typeKey() {
	d.t.Helper()
	before := d.count("KeyRelease")
	d.Run("xdotool", "key", "a")
	Eventually(d.t, "a key in the person's window", func() bool { return d.count("KeyRelease") > before })
}

func (d *Desktop) count(event string) int {
	events, _ := os.ReadFile(d.events)
	return bytes.Count(events, []byte(event+" event"))
}
