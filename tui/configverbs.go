package tui

import (
	"context"
	"fmt"
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/manage"
)

const automatic = "auto"

// askForProfile opens the form for a new profile. The very first is also switched to.
func (m *model) askForProfile() tea.Cmd {
	kinds := []string{automatic}
	for _, install := range installedBrowsers() {
		kinds = append(kinds, string(install.Kind))
	}
	first := len(m.profiles.all) == 0
	name := field{label: "Name"}
	if first {
		name.placeholder = "work"
	}
	m.dialog = &form{
		title: "Add a profile", verb: "add",
		fields: []field{name, {label: "Browser", choices: kinds}, {label: "Window", choices: []string{automatic, "headed", "headless"}}},
		submit: func(values []string) (tea.Cmd, error) { return m.add(values[0], values[1], values[2], first) },
	}
	return nil
}

func (m *model) add(name, browser, window string, thenSwitch bool) (tea.Cmd, error) {
	if err := m.checkNewName(name); err != nil {
		return nil, err
	}
	var members []config.Member
	if browser != automatic {
		members = append(members, config.Member{Name: "browser", Value: browser})
	}
	if window != automatic {
		members = append(members, config.Member{Name: "headless", Value: window == "headless"})
	}
	var next func(*profile) tea.Cmd
	if thenSwitch {
		next = m.switchTo
	}
	return m.beginThenSelect(job{do: func(ctx context.Context, board *switchboard.Board) (string, error) {
		board, err := manage.Add(ctx, board, name, members...)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Added %s, on port %d.", name, board.Config.Find(name).Port), nil
	}}, name, next), nil
}

// remove keeps the data. Deleting logins is left to the command line, where it takes more than two keys.
func (m *model) remove(p *profile) tea.Cmd {
	name, text := p.Name, "It leaves the config."
	if p.DataDir != "" {
		text += " Its logins stay in " + tildePath(p.DataDir) + "."
	}
	j := job{do: func(ctx context.Context, board *switchboard.Board) (string, error) {
		configured, err := board.Lookup(name)
		if err == nil {
			_, err = manage.Remove(ctx, board, configured, false)
		}
		return "Removed " + name + ".", err
	}}
	m.dialog = &question{title: "Remove " + name + "?", text: text, verb: "remove", yes: func() tea.Cmd { return m.begin(j) }}
	return nil
}

type (
	editorReady struct {
		cmd *exec.Cmd
		err error
	}
	editorClosed struct{ err error }
)

func (m *model) editConfig() tea.Cmd {
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(m.ctx, jobTimeout)
		defer cancel()
		cmd, err := config.Editor(ctx, m.options.Paths)
		return editorReady{cmd, err}
	}
}

func (m *model) runEditor(editor editorReady) tea.Cmd {
	if editor.err != nil {
		m.complain(editor.err)
		return nil
	}
	return tea.ExecProcess(editor.cmd, func(err error) tea.Msg { return editorClosed{err} })
}

func (m *model) afterEditor(closed editorClosed) tea.Cmd {
	if closed.err != nil {
		m.complain(fmt.Errorf("the editor failed (%w); check VISUAL and EDITOR", closed.err))
	}
	return tea.Batch(m.reloadInventory(), tea.EnableMouseCellMotion) // bubbletea leaves the mouse off
}
