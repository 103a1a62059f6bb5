package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"bp/switchboard"
)

func (m *model) View() string {
	if m.frame == "" && m.width > 0 {
		m.frame = strings.Join(m.draw(), "\n")
	}
	return m.frame
}

func (m *model) draw() []string {
	if m.width < leastWidth || m.height < leastHeight {
		lines := wrap("bp needs a larger window. q quits.", m.width, m.theme.plain)
		return lines[:min(len(lines), m.height)]
	}
	body := m.drawBody()
	if m.dialog != nil {
		b := m.dialog.view(m.theme, m.width-boxMargin, len(body)-2)
		b.height, b.focused = min(len(b.lines), len(body)-2), true
		overlay(m.theme, body, b.draw(m.theme), m.width)
	}
	// A long message covers the foot of the panes, so that its end is never cut off.
	said := m.drawMessage()
	said = said[:min(len(said), len(body))]
	return slices.Concat([]string{m.drawHeading()}, body[:len(body)+1-len(said)], said, []string{fit(" "+m.theme.hints(m.fittingHints()), m.width)})
}

func (m *model) drawBody() []string {
	if len(m.profiles.all) == 0 {
		return m.welcomeBox().draw(m.theme)
	}
	l := m.layout()
	top := m.body().Min.Y
	lines := make([]string, m.body().Dy())
	for _, pane := range []struct { // from left to right
		area image.Rectangle
		box  func(image.Rectangle) box
	}{{l.profiles, m.profilesBox}, {l.details, m.detailsBox}, {l.tabs, m.tabsBox}, {l.log, m.logBox}} {
		if pane.area.Empty() {
			continue
		}
		for i, line := range pane.box(pane.area).draw(m.theme) {
			lines[pane.area.Min.Y-top+i] += line
		}
	}
	return lines
}

func (m *model) drawHeading() string {
	t := m.theme
	active, running := t.faint.Render("no active profile"), 0
	for _, p := range m.profiles.all {
		if p.state == switchboard.Running {
			running++
		}
		if p.Name == m.inventory.active {
			active = t.faint.Render("active ") + t.strong.Render(safe(tildePath(p.Name))) + "  "
			if p.state == switchboard.Running || p.state == switchboard.Unchecked {
				active += safe(p.endpoint)
			} else {
				active += t.warning.Render(string(p.state))
			}
		}
	}
	var tally string
	if len(m.profiles.all) > 0 {
		tally = t.faint.Render(fmt.Sprintf("%d of %d running ", running, len(m.profiles.all)))
	}
	return spread(t.badge.Render(" bp ")+" "+active, tally, m.width)
}

func (m *model) drawMessage() []string {
	t := m.theme
	var lines []string
	switch {
	case m.quitting:
		lines = []string{m.spinner.View() + " Finishing, then quitting. q again quits now."}
	case m.filter != nil:
		lines = []string{t.key.Render("/") + m.filter.view(t, m.width-3)}
	case m.message.failed:
		lines = wrap("✗ "+sentence(m.message.text), m.width-2, t.bad)
	default:
		lines = wrap(m.message.text, m.width-2, t.plain)
		lines = lines[:min(len(lines), 3)]
	}
	for i, line := range lines {
		lines[i] = fit(" "+line, m.width)
	}
	return lines
}

// welcomeBox stands in for the panes while there is no profile to show.
func (m *model) welcomeBox() box {
	t, b := m.theme, boxIn(m.body())
	width := min(b.width, 68)
	b.title, b.focused = "Welcome", true
	b.lines = slices.Concat(
		wrap("No profiles yet.", width, t.strong), []string{""},
		wrap("A profile is a browser with a name. Its logins last, and CDP tools follow when you switch to it.", width, t.plain), []string{""},
		[]string{"Press " + t.key.Render("enter") + " to make the first."}, []string{""},
		wrap("It goes in "+tildePath(m.options.Paths.File), width, t.faint),
	)
	if m.inventory.fault != "" {
		b.title, b.lines = "Config", m.notes(width)
	}
	indent := strings.Repeat(" ", (b.width-width)/2)
	for i, line := range b.lines {
		b.lines[i] = indent + line
	}
	b.lines = append(make([]string, max(0, (b.height-len(b.lines))/3)), b.lines...)
	return b
}
