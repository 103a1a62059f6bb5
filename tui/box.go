package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// boxMargin is how much wider a box is than its inside: a border and a space on each side.
const boxMargin = 4

// box is a frame with a title, and a footer in its lower edge.
type box struct {
	title, footer string
	lines         []string
	width, height int // of the inside
	focused       bool
	// highlight is the line, counted from 1, that is drawn as a bar from edge to edge.
	highlight int
	// gutter has, for the first lines, a cell that stands in place of the space at their left.
	gutter []string
}

func (b box) draw(t theme) []string {
	edge, title := t.faint, t.strong
	if b.focused {
		edge, title = t.accent, t.key
	}
	label := func(text string) string {
		if text == "" || b.width < 3 {
			return ""
		}
		return " " + ansi.Truncate(safe(text), b.width-2, "…") + " "
	}
	rule := func(label string) string { return strings.Repeat("─", max(0, b.width-ansi.StringWidth(label))) }
	top, bottom, side := label(b.title), label(b.footer), edge.Render("│")
	lines := []string{edge.Render("╭─") + title.Render(top) + edge.Render(rule(top)+"─╮")}
	for i := range b.height {
		var line string
		if i < len(b.lines) {
			line = b.lines[i]
		}
		line = fit(line, b.width) + " "
		switch hasGutter, isBar := i < len(b.gutter), i+1 == b.highlight; {
		case hasGutter && isBar:
			line = b.gutter[i] + t.selection.Render(ansi.Strip(line))
		case hasGutter:
			line = b.gutter[i] + line
		case isBar:
			line = t.selection.Render(" " + ansi.Strip(line))
		default:
			line = " " + line
		}
		lines = append(lines, side+line+side)
	}
	return append(lines, edge.Render("╰─"+rule(bottom)+bottom+"─╯"))
}

// overlay draws a box over the middle of the screen's lines, and dims those.
func overlay(t theme, screen, box []string, width int) {
	boxWidth := ansi.StringWidth(box[0])
	left, top := max(0, (width-boxWidth)/2), max(0, (len(screen)-len(box))/2)
	for y, line := range screen {
		line = ansi.Strip(line)
		if y < top || y >= top+len(box) {
			screen[y] = t.faint.Render(line)
			continue
		}
		// A wide character that the box would cut in half gives way to a space.
		room := max(0, width-left-boxWidth)
		right := ansi.TruncateLeft(line, left+boxWidth, "")
		if ansi.StringWidth(right) > room {
			right = " " + ansi.TruncateLeft(line, left+boxWidth+1, "")
		}
		screen[y] = t.faint.Render(fit(ansi.Truncate(line, left, ""), left)) + box[y-top] + t.faint.Render(right)
	}
}
