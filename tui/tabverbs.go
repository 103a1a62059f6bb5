package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

// These never set a session's current tab: a person at the TUI must not move an agent.

func (m *model) askForAddress(p *profile) tea.Cmd {
	m.dialog = &form{
		title: "Open a tab in " + p.Name, verb: "open",
		fields: []field{{label: "URL", placeholder: devtools.BlankPage}},
		submit: func(values []string) (tea.Cmd, error) {
			address, err := devtools.NormalizeURL(values[0])
			if err != nil {
				return nil, err
			}
			return m.openTab(p, address), nil
		},
	}
	return nil
}

func (m *model) openTab(p *profile, address string) tea.Cmd {
	var opened devtools.Target
	j := job{on: p}
	if p.state != switchboard.Running && p.busy == "" {
		j.busy = reaching(p)
	}
	j.do = profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		browser, err := board.Placing(devtools.InFront).Start(ctx, p, switchboard.AsConfigured)
		if err == nil {
			opened, err = browser.OpenTab(ctx, address)
		}
		return "Opened a tab in " + p.Name + ".", err
	})
	p.opening++
	j.then = func(err error) tea.Cmd {
		p.opening--
		if p.wantedTab = opened.ID; err == nil && p == m.tabsOf {
			m.tabs.setQuery("") // a filter could hide it
			m.syncTabs()
		}
		return nil
	}
	return m.begin(j)
}

// browserWork is a job's do, for a profile's running browser.
func browserWork(name, said string, do func(context.Context, *switchboard.Board, *switchboard.Browser) error) func(context.Context, *switchboard.Board) (string, error) {
	return profileWork(name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		browser, err := board.Connect(ctx, p)
		if err != nil {
			return "", err
		}
		return said, do(ctx, board, browser)
	})
}

func (m *model) activateTab(p *profile, t tab) tea.Cmd {
	return m.begin(job{on: p, do: browserWork(p.Name, "Brought to the front: "+t.title, func(ctx context.Context, _ *switchboard.Board, browser *switchboard.Browser) error {
		return browser.ActivateTab(ctx, t.id)
	})})
}

func (m *model) closeTab(p *profile, t tab) tea.Cmd {
	if p.closing[t.id] {
		return nil
	}
	if p.opening > 0 { // the cursor is about to move, and the person may mean the new tab
		m.say("A tab is still opening, so none was closed.")
		return nil
	}
	p.closing[t.id] = true
	return m.begin(job{
		on: p,
		do: browserWork(p.Name, "Closed: "+t.title, func(ctx context.Context, _ *switchboard.Board, browser *switchboard.Browser) error {
			return browser.CloseNamedTabs(ctx, t.id)
		}),
		then: func(error) tea.Cmd {
			delete(p.closing, t.id)
			return nil
		},
	})
}

func (m *model) copyAddress(_ *profile, t tab) tea.Cmd {
	output := m.options.Output
	return m.begin(job{do: func(ctx context.Context, _ *switchboard.Board) (string, error) {
		return copyText(ctx, output, t.url, t.address)
	}})
}
