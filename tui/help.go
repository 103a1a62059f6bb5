package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// help lists the keys, from the same table that runs them.
type help struct {
	keys []binding
	top  int
}

func (m *model) showHelp() tea.Cmd {
	m.dialog = &help{keys: m.keys}
	return nil
}

func (h *help) onKey(msg tea.KeyMsg) (tea.Cmd, bool) {
	step := map[string]int{"down": 1, "j": 1, "up": -1, "k": -1}[msg.String()]
	h.top += step
	return nil, step == 0
}

func (h *help) view(t theme, width, height int) box {
	const columnWidth = 36
	group := func(name string) []string {
		lines := []string{t.strong.Render(name)}
		for _, b := range h.keys {
			if b.group == name {
				lines = append(lines, t.key.Render(fit(b.Help().Key, 7))+b.Help().Desc)
			}
		}
		return lines
	}
	gap := []string{""}
	mouse := wrap("Click selects, a double click is enter, and the wheel scrolls.", min(width, columnWidth-2), t.faint)
	left, right := slices.Concat(group(profileKeys), gap, mouse), slices.Concat(group(tabKeys), gap, group(moveKeys), gap, group(otherKeys))
	b := box{title: "Keys", lines: slices.Concat(left, gap, right), width: min(width, columnWidth)}
	if width >= 2*columnWidth {
		b.lines, b.width = beside(left, right, columnWidth), 2*columnWidth
	}
	h.top = max(0, min(h.top, len(b.lines)-height))
	if b.lines = b.lines[h.top:]; len(b.lines) > height {
		b.footer = "↓ more"
	}
	return b
}

func (*help) hints() []hint {
	return []hint{{"esc", "close"}}
}
