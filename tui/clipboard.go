package tui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// copyText puts text on the clipboard of the machine that the user sits at, and says what is known
// to have happened. The terminal's own way, OSC 52, crosses SSH but gives no answer.
func copyText(ctx context.Context, terminal io.Writer, text, shown string) (string, error) {
	if _, err := io.WriteString(terminal, ansi.SetSystemClipboard(text)); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	feed := func(program string, args ...string) bool {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Stdin = strings.NewReader(text)
		return cmd.Run() == nil
	}
	if os.Getenv("TMUX") != "" { // by default tmux drops OSC 52 from programs, but sends it for its own buffers
		feed("tmux", "load-buffer", "-w", "-")
	}
	if os.Getenv("SSH_CONNECTION") == "" {
		for _, tool := range clipboardTools() {
			if feed(tool[0], tool[1:]...) {
				return "Copied " + shown, nil
			}
		}
	}
	return "Sent to the terminal's clipboard: " + shown, nil
}

func clipboardTools() [][]string {
	switch {
	case runtime.GOOS == "darwin":
		return [][]string{{"pbcopy"}}
	case runtime.GOOS == "windows":
		return [][]string{{"clip"}}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return [][]string{{"wl-copy"}}
	case os.Getenv("DISPLAY") != "":
		return [][]string{{"xclip", "-selection", "clipboard"}, {"xsel", "--input", "--clipboard"}}
	}
	return nil
}
