package tui

import (
	"fmt"
	"image"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const doubleClick = 400 * time.Millisecond

type click struct {
	pane pane
	y    int
	at   time.Time
}

func (m *model) onMouse(msg tea.MouseMsg) tea.Cmd {
	if msg.Action != tea.MouseActionPress {
		return nil
	}
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button]
	if wheel == 0 && msg.Button != tea.MouseButtonLeft {
		return nil
	}
	if wheel == 0 && msg.Y == m.height-1 {
		return m.clickHint(msg.X)
	}
	if help, ok := m.dialog.(*help); ok {
		if help.top += wheel; wheel == 0 {
			m.dialog = nil
		}
		return nil
	}
	at, layout := image.Pt(msg.X, msg.Y), m.layout()
	var under pane
	var firstRow int
	switch {
	case m.dialog != nil:
		return nil
	case at.In(layout.profiles):
		under, firstRow = profilesPane, layout.profiles.Min.Y+2 // the border and the heading
	case at.In(layout.tabs) && len(m.tabs.all) > 0:
		under, firstRow = tabsPane, layout.tabs.Min.Y+1+len(m.notes(layout.tabs.Dx()-boxMargin))
	default:
		return nil
	}
	m.focus, m.filter = under, nil
	if wheel != 0 {
		return moveBy(wheel)(m)
	}
	if !m.focused().pick(msg.Y - firstRow) {
		return nil
	}
	last := m.lastClick
	m.lastClick = click{under, msg.Y, time.Now()}
	moved := m.afterMove()
	if last.pane != under || last.y != msg.Y || time.Since(last.at) > doubleClick {
		return moved
	}
	m.lastClick = click{}
	return tea.Batch(moved, m.onKey(tea.KeyMsg{Type: tea.KeyEnter}))
}

// joinMouseReport deals with a mouse report that bubbletea has torn at the end of its read buffer, as a
// quick scroll makes it do. The pieces arrive as Alt-[ and "<65;10;5M", and must not pass for keys.
func (m *model) joinMouseReport(msg tea.KeyMsg) (cmd tea.Cmd, wasPiece bool) {
	afterStart := m.tornReport
	if m.tornReport = msg.String() == "alt+["; m.tornReport {
		return nil, true
	}
	var button, x, y int
	var action rune
	if _, err := fmt.Sscanf(string(msg.Runes), "<%d;%d;%d%c", &button, &x, &y, &action); !afterStart || err != nil {
		return nil, false
	}
	pressed, known := map[int]tea.MouseButton{0: tea.MouseButtonLeft, 64: tea.MouseButtonWheelUp, 65: tea.MouseButtonWheelDown}[button]
	if !known || action != 'M' {
		return nil, true
	}
	return m.onMouse(tea.MouseMsg{X: x - 1, Y: y - 1, Button: pressed}), true
}

func (m *model) clickHint(x int) tea.Cmd {
	left := 1
	for _, h := range m.fittingHints() {
		if x >= left && x < left+h.width() {
			return m.onKey(h.press())
		}
		left += h.width() + hintGap
	}
	return nil
}
