package tui

import (
	"image"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard/actionlog"
)

// logRows is more than any screen shows.
const logRows = 200

// logTail is the end of one profile's log of actions.
type logTail struct {
	reader  actionlog.Reader
	entries []actionlog.Entry
	problem string
}

// readLog follows the selected profile's log while its pane is on the screen.
func (m *model) readLog() tea.Cmd {
	p := m.selected()
	if p == nil || m.readingLog || m.width == 0 || m.layout().log.Empty() {
		return nil
	}
	tail := m.log
	if tail.reader.Profile != p.Name {
		tail = logTail{reader: actionlog.Reader{Profile: p.Name, StateDir: m.inventory.board.StateDir(p.Profile)}}
	}
	m.readingLog = true
	return func() tea.Msg {
		added, err := tail.reader.Next(logRows)
		if tail.problem = ""; err != nil {
			tail.problem = err.Error()
		}
		all := slices.Concat(tail.entries, added)
		tail.entries = all[max(0, len(all)-logRows):]
		return tail
	}
}

func (m *model) applyLog(tail logTail) (changed bool, next tea.Cmd) {
	changed = tail.reader.Profile != m.log.reader.Profile || tail.problem != m.log.problem || !slices.Equal(tail.entries, m.log.entries)
	m.log, m.readingLog = tail, false
	if p := m.selected(); p != nil && p.Name != tail.reader.Profile { // the cursor has moved on meanwhile
		next = m.readLog()
	}
	return changed, next
}

func (m *model) toggleLog() tea.Cmd {
	m.showsLog, m.focus = !m.showsLog, profilesPane
	return m.readLog()
}

// logBox has the newest entry at the top, where a low pane still shows it.
func (m *model) logBox(area image.Rectangle) box {
	t, b, p := m.theme, boxIn(area), m.selected()
	if b.title = "Log"; p == nil || p.Name != m.log.reader.Profile {
		return b
	}
	b.title = "Log of " + tildePath(p.Name)
	if m.log.problem != "" {
		b.lines = wrap("✗ "+sentence(m.log.problem), b.width, t.bad)
	} else if len(m.log.entries) == 0 {
		b.lines = wrap("What agents and tools do in this browser appears here.", b.width, t.faint)
	}
	for _, entry := range slices.Backward(m.log.entries[max(0, len(m.log.entries)-b.height):]) {
		b.lines = append(b.lines, t.logLine(entry))
	}
	return b
}

func (t theme) logLine(entry actionlog.Entry) string {
	const clientWidth = 18
	layout, verb := "15:04:05", t.plain.Render(safe(entry.Verb))
	if time.Since(entry.Time) > 20*time.Hour {
		layout = "Jan _2  "
	}
	if !entry.OK {
		verb = t.bad.Render("✗ " + safe(entry.Verb))
	}
	return t.faint.Render(entry.Time.Local().Format(layout)) + "  " + t.accent.Render(fit(safe(entry.Client), clientWidth)) + " " +
		strings.Join(nonEmpty(verb, safe(entry.Target), t.faint.Render(safe(entry.URL))), " ")
}
