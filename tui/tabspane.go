package tui

import (
	"cmp"
	"image"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"bp/switchboard"
)

func (m *model) tabsBox(area image.Rectangle) box {
	t, b := m.theme, boxIn(area)
	b.title, b.footer, b.focused = "Tabs", position(&m.tabs), m.focus == tabsPane
	b.lines = m.notes(b.width)
	if over := len(b.lines) - b.height; over > 0 && b.height > 2 { // the cause comes first and the remedy last
		b.lines = append(append(b.lines[:b.height/2], t.faint.Render("…")), b.lines[b.height/2+over+1:]...)
	}
	p := m.selected()
	if p == nil {
		return b
	}
	b.title = "Tabs in " + tildePath(p.Name)
	holderWidth := 0
	for _, holder := range p.holders {
		holderWidth = min(max(holderWidth, ansi.StringWidth("◂ "+holder)+columnGap), b.width/4)
	}
	const leastForAddress = 36
	width := b.width - holderWidth
	titleWidth := width
	if width >= leastForAddress {
		titleWidth = min(width/2, 70)
	}
	for i, tab := range m.tabs.window(b.height - len(b.lines)) {
		title := fit(tab.title, titleWidth)
		if p.closing[tab.id] {
			title = t.faint.Render(title)
		}
		gap := strings.Repeat(" ", columnGap)
		if room := width - titleWidth - columnGap; room > 0 {
			title += gap + t.faint.Render(fit(tab.address, room))
		}
		if holder := p.holders[tab.id]; holder != "" {
			title += gap + t.accent.Render("◂ "+holder)
		}
		if b.lines = append(b.lines, title); b.focused && m.tabs.top+i == m.tabs.at {
			b.highlight = len(b.lines)
		}
	}
	if len(m.tabs.all) > 0 && len(m.tabs.shown) == 0 {
		b.lines = append(b.lines, t.faint.Render("No tab matches."))
	}
	return b
}

// notes are the lines above the tabs: what is wrong and how to put it right, or why there are no tabs.
func (m *model) notes(width int) []string {
	t, p := m.theme, m.selected()
	var lines []string
	note := func(text string, style lipgloss.Style) {
		lines = append(append(lines, wrap(text, width, style)...), "")
	}
	if m.inventory.fault != "" {
		note("✗ "+sentence(m.inventory.fault), t.bad)
		note("Press e to edit the config.", t.plain)
		return lines
	}
	switch {
	case p == nil:
	case p.busy != "" && len(p.tabs) == 0:
		note(m.spinner.View()+" "+p.Name+" is "+p.busy+"…", t.accent)
	case p.Err != nil:
		note("✗ "+sentence(cmp.Or(p.failure, p.Err.Error())), t.bad)
		note("Press e to edit the config.", t.plain)
	case p.failure != "":
		note("✗ "+sentence(p.failure), t.bad)
	case p.problem != "":
		note("! "+sentence(p.problem), t.warning)
	case p.state == switchboard.Stopped:
		note("Stopped. Enter starts it and makes it active; s only starts it.", t.faint)
	case p.state == switchboard.Unchecked:
		note("Not checked, since connecting could cost money or prompt someone. Enter makes it active all the same.", t.faint)
	case p.changed != "":
		note("The config has changed ("+p.changed+"). Press r to restart with it.", t.warning)
	case p.state == switchboard.Running && len(p.tabs) == 0:
		note("No tabs. Press o to open one.", t.faint)
	}
	if len(lines) > 0 && len(m.tabs.all) == 0 {
		return lines[:len(lines)-1]
	}
	return lines
}
