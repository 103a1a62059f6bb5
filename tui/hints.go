package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// hint is a key and a word for what it does now. A click on it presses the key.
type hint struct{ key, does string }

const hintGap = 2

func (h hint) width() int { return ansi.StringWidth(h.key) + 1 + len(h.does) }

func (h hint) press() tea.KeyMsg {
	if named, ok := map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "→": tea.KeyRight}[h.key]; ok {
		return tea.KeyMsg{Type: named}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(h.key)}
}

func (t theme) hints(hints []hint) string {
	shown := make([]string, len(hints))
	for i, h := range hints {
		shown[i] = t.key.Render(h.key) + " " + h.does
	}
	return strings.Join(shown, strings.Repeat(" ", hintGap))
}

func (m *model) hints() []hint {
	if m.dialog != nil {
		return m.dialog.hints()
	}
	if m.filter != nil {
		return []hint{{"enter", "keep the filter"}, {"esc", "clear it"}}
	}
	var hints []hint
	for _, b := range m.keys {
		if b.hint != "" && b.applies(m) && (b.hinted == nil || b.hinted(m)) {
			hints = append(hints, hint{b.Help().Key, b.hint})
		}
	}
	return hints
}

// fittingHints drops hints from the end, but keeps the last two, which lead to the help and out.
func (m *model) fittingHints() []hint {
	hints, width := m.hints(), 0
	for _, h := range hints {
		width += h.width() + hintGap
	}
	for width > m.width && len(hints) > 2 {
		width -= hints[len(hints)-3].width() + hintGap
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
	return hints
}
