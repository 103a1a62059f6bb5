package tui

import (
	"io"
	"os"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"bp/switchboard/config"
)

// theme keeps to the terminal's own palette and never sets a background, so it suits
// light and dark alike. No meaning rests on colour alone.
type theme struct {
	plain, faint, strong lipgloss.Style
	accent, key, badge   lipgloss.Style
	good, warning, bad   lipgloss.Style
	cursor, selection    lipgloss.Style
	// depth is how exactly a profile's own colour can be shown.
	depth termenv.Profile
}

func newTheme(coloured bool) theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI) // left to itself, it would drop bold and reverse along with the colours
	plain := renderer.NewStyle()
	tint := func(colour lipgloss.ANSIColor) lipgloss.Style {
		if coloured {
			return plain.Foreground(colour)
		}
		return plain
	}
	const red, green, yellow, cyan = 1, 2, 3, 6
	depth := termenv.ANSI256
	if !coloured {
		depth = termenv.Ascii
	} else if colorTerm := os.Getenv("COLORTERM"); colorTerm == "truecolor" || colorTerm == "24bit" {
		depth = termenv.TrueColor
	}
	return theme{
		depth: depth,
		plain: plain, faint: plain.Faint(true), strong: plain.Bold(true),
		accent: tint(cyan), key: tint(cyan).Bold(true), badge: tint(cyan).Bold(true).Reverse(true),
		good: tint(green), warning: tint(yellow), bad: tint(red),
		cursor: plain.Reverse(true), selection: tint(cyan).Reverse(true),
	}
}

// swatch is one cell in the colour of a profile's windows.
func (t theme) swatch(color config.Color) string {
	if t.depth == termenv.Ascii || color.Name == "" {
		return " "
	}
	return t.depth.String("▌").Foreground(t.depth.Color(color.Hex())).String()
}
