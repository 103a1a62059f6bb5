package tui

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"bp/internal/plaintext"
)

// safe makes text from a page, a config or an error fit for one line of the screen.
func safe(text string) string { return plaintext.Line(text) }

// fit cuts or pads a line to exactly width cells.
func fit(line string, width int) string {
	if width <= 0 {
		return ""
	}
	has := ansi.StringWidth(line)
	if has > width {
		line = ansi.Truncate(line, width, "…")
		has = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(0, width-has))
}

// spread puts left and right at the two ends of a line. Right gives way if both do not fit.
func spread(left, right string, width int) string {
	if room := width - ansi.StringWidth(right); room > ansi.StringWidth(left) {
		return fit(left, room) + right
	}
	return fit(left, width)
}

// beside joins two columns of lines.
func beside(left, right []string, leftWidth int) []string {
	lines := make([]string, max(len(left), len(right)))
	copy(lines, left)
	for i := range lines {
		if lines[i] = fit(lines[i], leftWidth); i < len(right) {
			lines[i] += right[i]
		}
	}
	return lines
}

// wrap makes text safe and breaks it into styled lines.
func wrap(text string, width int, style lipgloss.Style) []string {
	lines := strings.Split(ansi.Wrap(strings.ReplaceAll(plaintext.Block(text), "\t", " "), max(1, width), ""), "\n")
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// sentence gives an error's text a capital, unless it starts with a name or a path.
func sentence(text string) string {
	for _, start := range []string{"the ", "a ", "cannot ", "profile ", "port ", "no ", "there ", "nothing "} {
		if strings.HasPrefix(text, start) {
			return strings.ToUpper(text[:1]) + text[1:]
		}
	}
	return text
}

// tildePath writes the home folder as ~.
func tildePath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, home+string(filepath.Separator)) {
		return "~" + path[len(home):]
	}
	return path
}
