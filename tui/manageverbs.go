package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/manage"
	"bp/switchboard/savedstate"
)

func (m *model) checkNewName(name string) error {
	if err := config.CheckName(name); err != nil {
		return err
	}
	if m.inventory.board != nil && m.inventory.board.Config.Find(name) != nil {
		return fmt.Errorf("%q already exists; choose another name", name)
	}
	return nil
}

// beginThenSelect runs a job that puts a name into the config, and moves the cursor there. next may be nil.
func (m *model) beginThenSelect(j job, name string, next func(*profile) tea.Cmd) tea.Cmd {
	var after inventory
	do := j.do
	j.do = func(ctx context.Context, board *switchboard.Board) (string, error) {
		said, err := do(ctx, board)
		after = readInventory(m.options, inventory{})
		return said, err
	}
	j.then = func(err error) tea.Cmd {
		if after.board == nil || after.board.Config.Find(name) == nil {
			return nil
		}
		m.inventories++
		after.number, m.focus = m.inventories, profilesPane
		m.profiles.setQuery("")
		m.applyInventory(after)
		found := m.profiles.selectKey(name)
		if m.syncTabs(); found && err == nil && next != nil {
			return next(m.selected())
		}
		return nil
	}
	return m.begin(j)
}

func (m *model) askForNewName(p *profile) tea.Cmd {
	var warning string
	if p.pid != 0 {
		warning = "Its browser restarts, and its logins stay." + cutOff(p)
	}
	m.dialog = &form{
		title: "Rename " + p.Name, verb: "rename", text: warning,
		fields: []field{{label: "Name", text: inputOf(p.Name)}},
		submit: func(values []string) (tea.Cmd, error) {
			name := values[0]
			if err := m.checkNewName(name); err != nil {
				return nil, err
			}
			rename := profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
				_, err := manage.Rename(ctx, board, p, name)
				return "Renamed " + p.Name + " to " + name + ".", err
			})
			return m.beginThenSelect(job{on: p, busy: "renaming", timeout: manage.Timeout, do: rename}, name, nil), nil
		},
	}
	return nil
}

func (m *model) askForClone(p *profile) tea.Cmd {
	m.dialog = &form{
		title: "Clone " + p.Name, verb: "clone",
		text:   `A site may sign the original out when it sees a copy. Name the sites whose logins to copy, or write "all" for all but Google's.`,
		fields: []field{{label: "Name"}, {label: "Sites"}},
		submit: func(values []string) (tea.Cmd, error) {
			sites, err := readSites(values[1])
			if err := errors.Join(m.checkNewName(values[0]), err); err != nil {
				return nil, err
			}
			return m.clone(p, values[0], sites), nil
		},
	}
	return nil
}

// readSites returns nil for all sites.
func readSites(typed string) ([]string, error) {
	switch sites := strings.Fields(strings.ReplaceAll(typed, ",", " ")); {
	case len(sites) == 0:
		return nil, errors.New(`no site is named; write one like example.com, or "all"`)
	case typed == "all":
		return nil, nil
	default:
		_, err := savedstate.ForCopy(sites)
		return sites, err
	}
}

func (m *model) clone(p *profile, name string, sites []string) tea.Cmd {
	clone := profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, from *config.Profile) (string, error) {
		_, state, err := manage.Clone(ctx, board, from, name, manage.CloneOptions{Sites: sites})
		if err == nil && state.HasGoogleLogin() {
			board.Noticef("Both now hold one Google login. Use one of them at a time, or Google may end it in both.")
		}
		return fmt.Sprintf("Added %s, with %s and the storage of %s from %s.", name, count(len(state.Cookies), "cookie"), count(len(state.Origins), "site"), from.Name), err
	})
	return m.beginThenSelect(job{on: p, busy: "cloning", timeout: manage.Timeout, do: clone}, name, nil)
}

// askForEdit changes only the members that were changed in the form. An emptied one is removed.
func (m *model) askForEdit(p *profile) tea.Cmd {
	names, before := []string{"note", "color"}, []string{p.Note, ""}
	if p.Color.Chosen {
		before[1] = p.Color.Name
	}
	m.dialog = &form{
		title: "Edit " + p.Name, verb: "save",
		text:   "A color is a name such as red, or #rrggbb; with none, bp picks one. For the other settings, e opens the config.",
		fields: []field{{label: "Note", text: inputOf(before[0])}, {label: "Color", text: inputOf(before[1])}},
		submit: func(values []string) (tea.Cmd, error) {
			var set []config.Member
			var unset []string
			for i, value := range values {
				if value != before[i] && value == "" {
					unset = append(unset, names[i])
				} else if value != before[i] {
					set = append(set, config.Member{Name: names[i], Value: value})
				}
			}
			return m.edit(p, set, unset)
		},
	}
	return nil
}

func (m *model) edit(p *profile, set []config.Member, unset []string) (tea.Cmd, error) {
	if len(set)+len(unset) == 0 {
		return nil, nil
	}
	if _, err := m.inventory.board.Config.WithMembers(p.Name, set, unset); err != nil {
		return nil, err // while the form still holds what was typed
	}
	return m.begin(job{on: p, timeout: manage.Timeout, do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		_, err := manage.Set(ctx, board, p, set, unset)
		return "Changed " + p.Name + ".", err
	})}), nil
}
