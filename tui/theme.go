package tui

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// theme keeps to the terminal's own palette and never sets a background, so it suits
// light and dark alike. No meaning rests on colour alone.
type theme struct {
	plain, faint, strong lipgloss.Style
	accent, key, badge   lipgloss.Style
	good, warning, bad   lipgloss.Style
	cursor, selection    lipgloss.Style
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
	return theme{
		plain: plain, faint: plain.Faint(true), strong: plain.Bold(true),
		accent: tint(cyan), key: tint(cyan).Bold(true), badge: tint(cyan).Bold(true).Reverse(true),
		good: tint(green), warning: tint(yellow), bad: tint(red),
		cursor: plain.Reverse(true), selection: tint(cyan).Reverse(true),
	}
}
