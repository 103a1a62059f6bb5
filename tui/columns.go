package tui

import (
	"strconv"

	"github.com/charmbracelet/lipgloss"

	"bp/switchboard"
)

// column is one column of the profiles pane.
type column struct {
	title string
	// least keeps the table still while values come and go, and most keeps one value from taking it over.
	least, most int
	// cutTo, if set, is the width to which its values are cut before any column goes.
	cutTo int
	// need decides which columns stay in a narrow pane: the lowest goes first.
	need  int
	right bool
	cell  func(m *model, p *profile) (string, lipgloss.Style)
}

func profileColumns() []column {
	return []column{
		{title: "NAME", least: 6, most: 28, cutTo: 12, need: 10, cell: nameCell},
		{title: "STATE", least: 13, most: 13, need: 9, cell: stateCell},
		{title: "PORT", least: 4, most: 5, need: 3, cell: portCell},
		{title: "BROWSER", least: 8, most: 14, need: 1, cell: func(m *model, p *profile) (string, lipgloss.Style) { return safe(p.browser), m.quietUnlessRunning(p) }},
		{title: "MODE", least: 8, most: 8, need: 2, cell: modeCell},
		{title: "LOGIN", most: 44, cutTo: 16, need: 7, cell: loginCell},
		{title: "TABS", least: 4, most: 5, need: 8, right: true, cell: tabsCell},
		{title: "MEMORY", most: 8, need: 4, right: true, cell: func(m *model, p *profile) (string, lipgloss.Style) { return p.memory, m.theme.plain }},
		{title: "USED BY", most: 30, cutTo: 12, need: 5, cell: clientsCell},
		{title: "NOTE", most: 200, cutTo: 12, need: 6, cell: func(m *model, p *profile) (string, lipgloss.Style) { return safe(p.Note), m.quietUnlessRunning(p) }},
	}
}

func (m *model) quietUnlessRunning(p *profile) lipgloss.Style {
	if p.state == switchboard.Running {
		return m.theme.plain
	}
	return m.theme.faint
}

func nameCell(m *model, p *profile) (string, lipgloss.Style) {
	if p.Name == m.inventory.active || p == m.tabsOf {
		return safe(tildePath(p.Name)), m.theme.strong
	}
	return safe(tildePath(p.Name)), m.theme.plain
}

func stateCell(m *model, p *profile) (string, lipgloss.Style) {
	t, state := m.theme, string(p.state)
	switch {
	case p.busy != "":
		return m.spinner.View() + " " + p.busy, t.accent
	case p.state == "":
		return "…", t.faint
	case p.state == switchboard.Running:
		return "● " + state, t.good
	case p.state == switchboard.Invalid || p.failure != "":
		return "✗ " + state, t.bad
	case p.state == switchboard.Stopped:
		return "○ " + state, t.faint
	case p.state == switchboard.Unchecked:
		return "? " + state, t.faint
	}
	return "! " + state, t.warning
}

func portCell(m *model, p *profile) (string, lipgloss.Style) {
	if p.Port == 0 {
		return "", m.theme.plain
	}
	return strconv.Itoa(p.Port), m.quietUnlessRunning(p)
}

func modeCell(m *model, p *profile) (string, lipgloss.Style) {
	var mode string
	switch {
	case p.Err != nil:
	case p.SSH != "":
		mode = "ssh"
	case p.Tunnel != nil:
		mode = "tunnel"
	case p.IsRemote():
		mode = "remote"
	case p.state != switchboard.Stopped && p.pid == 0:
	case p.headless:
		mode = "headless"
	default:
		mode = "headed"
	}
	return mode, m.quietUnlessRunning(p)
}

func tabsCell(m *model, p *profile) (string, lipgloss.Style) {
	if p.state != switchboard.Running || p.problem != "" {
		return "", m.theme.plain
	}
	return strconv.Itoa(len(p.tabs)), m.theme.plain
}
