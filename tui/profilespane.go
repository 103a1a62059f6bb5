package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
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

func (t table) width() int {
	width := markWidth - columnGap
	for _, c := range t {
		width += c.width + columnGap
	}
	return width
}

// fitTo first shortens the columns that may be cut, then drops columns, and gives back what is left over.
func (t table) fitTo(width int) table {
	wanted := map[string]int{}
	for i, c := range t {
		wanted[c.title], t[i].width = c.width, min(c.width, cmp.Or(c.cutTo, c.width))
	}
	for t.width() > width && len(t) > 2 {
		least := slices.MinFunc(t, func(a, b sizedColumn) int { return cmp.Compare(a.need, b.need) })
		t = slices.DeleteFunc(t, func(c sizedColumn) bool { return c.title == least.title })
	}
	for i, c := range t {
		t[i].width = max(len(c.title), min(c.width+width-t.width(), wanted[c.title]))
	}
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
	b.gutter = []string{" "}
	for _, p := range m.profiles.window(b.height - 1) {
		mark := " "
		if p.Name == m.inventory.active {
			mark = t.key.Render("*")
		} else if p == m.tabsOf && !b.focused {
			mark = "›"
		}
		b.lines = append(b.lines, columns.line(mark, func(c column) (string, func(...string) string) {
			text, style := c.cell(m, p)
			return text, style.Render
		}))
		b.gutter = append(b.gutter, t.swatch(p.Color))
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
