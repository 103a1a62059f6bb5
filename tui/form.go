package tui

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// form asks for a few values. It stays open, with the reason, if submit refuses them.
type form struct {
	title, verb string
	text        string // shown below the fields
	fields      []field
	submit      func(values []string) (tea.Cmd, error)

	at      int
	refusal error
}

// field is a line of text or, with choices, one of them.
type field struct {
	label       string
	placeholder string // the value if nothing is typed
	choices     []string

	text   input
	chosen int
}

func (f *field) value() string {
	if f.choices != nil {
		return f.choices[f.chosen]
	}
	return cmp.Or(strings.TrimSpace(f.text.String()), f.placeholder)
}

func (f *form) onKey(msg tea.KeyMsg) (tea.Cmd, bool) {
	f.refusal = nil
	switch current := &f.fields[f.at]; {
	case msg.Type == tea.KeyEsc:
		return nil, true
	case msg.Type == tea.KeyEnter:
		values := make([]string, len(f.fields))
		for i := range f.fields {
			values[i] = f.fields[i].value()
		}
		var cmd tea.Cmd
		cmd, f.refusal = f.submit(values)
		return cmd, f.refusal == nil
	case msg.Type == tea.KeyTab || msg.Type == tea.KeyDown:
		f.at = (f.at + 1) % len(f.fields)
	case msg.Type == tea.KeyShiftTab || msg.Type == tea.KeyUp:
		f.at = (f.at + len(f.fields) - 1) % len(f.fields)
	case current.choices == nil:
		current.text.onKey(msg)
	default:
		step := map[string]int{"right": 1, "l": 1, " ": 1, "left": -1, "h": -1}[msg.String()]
		current.chosen = (current.chosen + len(current.choices) + step) % len(current.choices)
	}
	return nil, false
}

func (f *form) view(t theme, width, _ int) box {
	width = min(width, dialogWidth)
	labelWidth := 0
	for _, field := range f.fields {
		labelWidth = max(labelWidth, len(field.label)+2)
	}
	var lines []string
	for i := range f.fields {
		label := t.faint
		if i == f.at {
			label = t.key
		}
		lines = append(lines, label.Render(fit(f.fields[i].label, labelWidth))+f.fields[i].view(t, width-labelWidth, i == f.at))
	}
	if f.refusal != nil {
		lines = append(append(lines, ""), wrap(sentence(f.refusal.Error()), width, t.bad)...)
	} else if f.text != "" {
		lines = append(append(lines, ""), wrap(f.text, width, t.faint)...)
	}
	return box{title: f.title, lines: append(lines, "", t.hints(f.hints())), width: width}
}

func (f *field) view(t theme, width int, focused bool) string {
	switch {
	case f.choices != nil:
		return f.viewChoices(t, width, focused)
	case len(f.text.text) == 0 && f.placeholder != "" && focused:
		return t.cursor.Render(f.placeholder[:1]) + t.faint.Render(f.placeholder[1:])
	case focused:
		return f.text.view(t, width)
	}
	return safe(f.value())
}

func (f *field) viewChoices(t theme, width int, focused bool) string {
	shown := make([]string, len(f.choices))
	for i, choice := range f.choices {
		switch {
		case i != f.chosen:
			shown[i] = t.faint.Render("○ " + choice)
		case focused:
			shown[i] = t.cursor.Render("● " + choice)
		default:
			shown[i] = "● " + choice
		}
	}
	first := 0
	for first < f.chosen && ansi.StringWidth(strings.Join(shown[first:f.chosen+1], "  ")) >= width {
		first++
	}
	return strings.Join(shown[first:], "  ")
}

func (f *form) hints() []hint {
	hints := []hint{{"enter", f.verb}}
	if len(f.fields) > 1 {
		hints = append(hints, hint{"tab", "next field"})
	}
	if f.fields[f.at].choices != nil {
		hints = append(hints, hint{"→", "choose"})
	}
	return append(hints, hint{"esc", "cancel"})
}
