package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// dialog is a box over the panes. It has the keys while it is open.
type dialog interface {
	onKey(msg tea.KeyMsg) (cmd tea.Cmd, closed bool)
	// view returns lines for an inside of at most that size.
	view(t theme, width, height int) box
	hints() []hint
}

const dialogWidth = 60

// question asks for a yes before something that cannot be taken back.
type question struct {
	title, text, verb string
	yes               func() tea.Cmd
}

func (q *question) onKey(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch msg.String() {
	case "y", "Y", "enter":
		return q.yes(), true
	case "n", "N", "q", "esc":
		return nil, true
	}
	return nil, false
}

func (q *question) view(t theme, width, _ int) box {
	width = min(width, dialogWidth)
	lines := append(wrap(q.text, width, t.plain), "", t.hints(q.hints()))
	return box{title: q.title, lines: lines, width: width}
}

func (q *question) hints() []hint {
	return []hint{{"y", strings.ToLower(q.verb)}, {"n", "cancel"}}
}
