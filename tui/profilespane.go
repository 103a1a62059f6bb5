package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"bp/switchboard/config"
)

const (
	markWidth = 2 // the active mark and a space
	columnGap = 2
)

// sizedColumn is a column with the width that its widest value needs.
type sizedColumn struct {
	column
	width int
}

type table []sizedColumn

// table leaves out a column in which no profile has a value, unless it has a least width.
func (m *model) table() table {
	var sized table
	for _, c := range profileColumns() {
		width := c.least
		for _, p := range m.profiles.all {
			if text, _ := c.cell(m, p); len(text) > width {
				width = max(width, ansi.StringWidth(text))
			}
		}
		if width > 0 {
			sized = append(sized, sizedColumn{c, max(len(c.title), min(width, c.most))})
		}
	}
	return sized
}

func (m *model) tableWidth() int { return m.table().width() }

func (t table) width() int {
	width := markWidth - columnGap
	for _, c := range t {
		width += c.width + columnGap
	}
	return width
}

// fitTo first shortens long names, then drops columns, and gives the names back what is left.
func (t table) fitTo(width int) table {
	const shortName = 12
	t[0].width = min(t[0].width, shortName)
	for t.width() > width && len(t) > 2 {
		least := slices.MinFunc(t, func(a, b sizedColumn) int { return cmp.Compare(a.need, b.need) })
		t = slices.DeleteFunc(t, func(c sizedColumn) bool { return c.title == least.title })
	}
	t[0].width = max(len(t[0].title), min(t[0].width+width-t.width(), t[0].most))
	return t
}

func (t table) line(mark string, cell func(column) (text string, render func(...string) string)) string {
	cells := make([]string, len(t))
	for i, c := range t {
		text, render := cell(c.column)
		if c.right {
			text = fmt.Sprintf("%*s", c.width, text)
		}
		cells[i] = render(fit(text, c.width))
	}
	return mark + " " + strings.Join(cells, strings.Repeat(" ", columnGap))
}

func (m *model) profilesBox(area image.Rectangle) box {
	t, b := m.theme, boxIn(area)
	b.title, b.footer, b.focused = "Profiles", position(&m.profiles), m.focus == profilesPane
	columns := m.table().fitTo(b.width)
	b.lines = []string{columns.line(" ", func(c column) (string, func(...string) string) { return c.title, t.faint.Render })}
	for _, p := range m.profiles.window(b.height - 1) {
		mark := " "
		if p.Name == m.world.active {
			mark = t.key.Render("*")
		} else if p == m.tabsOf && !b.focused {
			mark = "›"
		}
		b.lines = append(b.lines, columns.line(mark, func(c column) (string, func(...string) string) {
			text, style := c.cell(m, p)
			return text, style.Render
		}))
		if p == m.tabsOf && b.focused {
			b.highlight = len(b.lines)
		}
	}
	if len(m.profiles.shown) == 0 {
		b.lines = append(b.lines, t.faint.Render("  No profile matches."))
	}
	return b
}

// position says where the cursor is, and what narrows the list.
func position[T item](l *list[T]) string {
	if len(l.all) == 0 {
		return ""
	}
	where := fmt.Sprintf("%d of %d", min(l.at+1, len(l.shown)), len(l.shown))
	if l.filter != "" {
		return "/" + l.filter + " · " + where
	}
	return where
}

const detailLines = 4

func (m *model) detailsBox(area image.Rectangle) box {
	b, p := boxIn(area), m.selected()
	if p == nil {
		return b
	}
	b.title = homely(p.Name)
	const labelWidth = 9
	for _, detail := range details(p) {
		if value := safe(detail[1]); value != "" {
			if over := ansi.StringWidth(value) - (b.width - labelWidth); over > 0 && detail[0] == "data" {
				value = ansi.TruncateLeft(value, over+1, "…") // a path's end says most
			}
			b.lines = append(b.lines, m.theme.faint.Render(fit(detail[0], labelWidth))+value)
		}
	}
	return b
}

func details(p *profile) [][2]string {
	var process, data string
	if p.adopted {
		process = strconv.Itoa(p.pid) + ", not started by bp"
	} else if p.pid != 0 {
		process = strconv.Itoa(p.pid)
	}
	if data = homely(p.DataDir); p.Keep != config.KeepAll && !p.IsRemote() && p.Err == nil {
		data = "temporary; keeps " + string(p.Keep)
	}
	return [][2]string{{"CDP", p.endpoint}, {"login", describeHealth(p.health)}, {"ssh", p.SSH}, {"version", p.product}, {"pid", process}, {"data", data}}
}
