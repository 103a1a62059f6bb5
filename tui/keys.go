package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// onKeys takes apart what arrives in one read from a quick typist or a slow link.
func (m *model) onKeys(msg tea.KeyMsg) tea.Cmd {
	if msg.Paste {
		return m.onKey(msg)
	}
	if report, ok := m.joinMouseReport(msg); ok {
		return report
	}
	var cmds []tea.Cmd
	if msg.Alt && msg.Type != tea.KeyBackspace { // no key here uses Alt, so this was Escape and another
		msg.Alt = false
		cmds = append(cmds, m.onKey(tea.KeyMsg{Type: tea.KeyEsc}))
	}
	if msg.Type != tea.KeyRunes {
		return tea.Batch(append(cmds, m.onKey(msg))...)
	}
	for _, r := range msg.Runes {
		cmds = append(cmds, m.onKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
	}
	return tea.Batch(cmds...)
}

func (m *model) onKey(msg tea.KeyMsg) tea.Cmd {
	if msg.Type == tea.KeyCtrlJ { // an Enter typed before the screen came up
		msg.Type = tea.KeyEnter
	}
	if m.message.failed {
		m.message = message{}
	}
	switch open := m.dialog; {
	case msg.Type == tea.KeyCtrlC:
		return m.quit()
	case open != nil:
		cmd, closed := open.onKey(msg)
		if closed && m.dialog == open {
			m.dialog = nil
		}
		return cmd
	case m.filter != nil:
		return m.onFilterKey(msg)
	case msg.Paste: // pasted text is no string of commands
		return nil
	}
	for _, b := range m.keys {
		if key.Matches(msg, b.Binding) && b.applies(m) {
			return b.run(m)
		}
	}
	return nil
}

func (m *model) beginFilter() tea.Cmd {
	m.filter = new(inputOf(m.focused().query()))
	return nil
}

func (m *model) onFilterKey(msg tea.KeyMsg) tea.Cmd {
	switch msg.Type {
	case tea.KeyEnter, tea.KeyTab:
		m.filter = nil
	case tea.KeyEsc:
		m.filter = nil
		m.focused().setQuery("")
	case tea.KeyDown, tea.KeyCtrlN:
		m.focused().move(1)
	case tea.KeyUp, tea.KeyCtrlP:
		m.focused().move(-1)
	default:
		m.filter.onKey(msg)
		m.focused().setQuery(m.filter.String())
	}
	return m.afterMove()
}

// back undoes one thing: the wish to quit, an error on show, the log, the filter, or the move to the tabs.
func (m *model) back() tea.Cmd {
	switch p := m.selected(); {
	case m.quitting:
		m.quitting = false
	case p != nil && p.failure != "":
		p.failure = ""
	case m.showsLog:
		m.showsLog = false
	case m.focused().query() != "":
		m.focused().setQuery("")
	default:
		m.focus = profilesPane
	}
	return m.afterMove()
}
