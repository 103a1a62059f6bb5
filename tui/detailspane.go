package tui

import (
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"bp/switchboard/config"
)

// detail is a labelled fact about a profile. One with no values is left out.
type detail struct {
	label  string
	values []string
	isPath bool
}

// details lists the most useful first, since a low pane cuts off the end.
func details(p *profile) []detail {
	var process, data string
	if p.pid != 0 {
		process = "pid " + strconv.Itoa(p.pid)
	}
	if p.adopted {
		process += ", not started by bp"
	}
	if data = tildePath(p.DataDir); p.Keep != config.KeepAll && !p.IsRemote() && p.Err == nil {
		data = "temporary; keeps " + string(p.Keep)
	}
	folders := make([]string, len(p.Folders))
	for i, folder := range p.Folders {
		folders[i] = tildePath(folder)
	}
	all := []detail{
		{label: "note", values: []string{p.Note}},
		{label: "login", values: []string{describeHealth(p.health, p.healthAge)}},
		{label: "used by", values: describeClients(p.clients)},
		{label: "browser", values: []string{strings.Join(nonEmpty(p.product, p.memory, process), ", ")}},
		{label: "CDP", values: []string{p.endpoint}},
		{label: "ssh", values: []string{p.SSH}},
		{label: "folders", values: folders, isPath: true},
		{label: "data", values: []string{data}, isPath: true},
		{label: "color", values: []string{p.Color.Name}},
	}
	for i := range all {
		all[i].values = nonEmpty(all[i].values...)
	}
	return slices.DeleteFunc(all, func(d detail) bool { return len(d.values) == 0 })
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// detailsBox wraps long values if there is room for all of them, and otherwise gives each detail one line.
func (m *model) detailsBox(area image.Rectangle) box {
	b, p := boxIn(area), m.selected()
	if p == nil {
		return b
	}
	b.title = tildePath(p.Name)
	const labelWidth = 9
	var full, brief []string
	room := b.width - labelWidth
	for _, d := range details(p) {
		label := m.theme.faint.Render(fit(d.label, labelWidth))
		brief = append(brief, label+d.oneLine(room))
		for _, value := range d.values {
			for _, line := range wrap(safe(value), room, m.theme.plain) {
				full, label = append(full, label+line), strings.Repeat(" ", labelWidth)
			}
		}
	}
	if b.lines = full; len(full) > b.height {
		b.lines = brief
	}
	return b
}

func (d detail) oneLine(width int) string {
	line := safe(strings.Join(d.values, "; "))
	if over := ansi.StringWidth(line) - width; over > 0 && d.isPath {
		return ansi.TruncateLeft(line, over+1, "…") // a path's end says most
	}
	return line
}
