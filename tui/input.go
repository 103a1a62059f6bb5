package tui

import (
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"bp/internal/plaintext"
)

// input is a line of text with the usual readline keys. The one in bubbles links
// a clipboard package that searches PATH at start-up, which every bp command would pay for.
type input struct {
	text []rune
	at   int
}

// inputOf has the cursor at the end of the text.
func inputOf(text string) (in input) {
	in.insert([]rune(text))
	return in
}

func (in *input) String() string { return string(in.text) }

func (in *input) insert(runes []rune) {
	runes = slices.DeleteFunc(slices.Clone(runes), unicode.IsControl)
	in.text = slices.Insert(in.text, in.at, runes...)
	in.at += len(runes)
}

func (in *input) cut(from, to int) {
	from, to = max(0, from), min(to, len(in.text))
	in.text, in.at = slices.Delete(in.text, from, to), from
}

func (in *input) onKey(msg tea.KeyMsg) {
	if msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace {
		in.insert(msg.Runes)
		return
	}
	switch msg.String() {
	case "left", "ctrl+b":
		in.at = max(0, in.at-1)
	case "right", "ctrl+f":
		in.at = min(len(in.text), in.at+1)
	case "home", "ctrl+a":
		in.at = 0
	case "end", "ctrl+e":
		in.at = len(in.text)
	case "backspace", "ctrl+h":
		in.cut(in.at-1, in.at)
	case "delete", "ctrl+d":
		in.cut(in.at, in.at+1)
	case "ctrl+u":
		in.cut(0, in.at)
	case "ctrl+k":
		in.cut(in.at, len(in.text))
	case "ctrl+w", "alt+backspace":
		inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
		kept := strings.TrimRightFunc(strings.TrimRightFunc(string(in.text[:in.at]), func(r rune) bool { return !inWord(r) }), inWord)
		in.cut(len([]rune(kept)), in.at)
	}
}

// view shows the text around the cursor in at most width cells.
func (in *input) view(t theme, width int) string {
	width = max(2, width)
	before := plaintext.Line(string(in.text[max(0, in.at-width):in.at]))
	under, after := " ", ""
	if in.at < len(in.text) {
		under, after = plaintext.Line(string(in.text[in.at])), plaintext.Line(string(in.text[in.at+1:min(len(in.text), in.at+width)]))
	}
	if over := ansi.StringWidth(before+under) - width; over > 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	return ansi.Truncate(before+t.cursor.Render(under)+after, width, "")
}
