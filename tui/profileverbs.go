package tui

import (
	"context"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"bp/switchboard"
	"bp/switchboard/config"
)

// profileWork is a job's do, for a valid profile as the config describes it now.
func profileWork(name string, do func(context.Context, *switchboard.Board, *config.Profile) (string, error)) func(context.Context, *switchboard.Board) (string, error) {
	return func(ctx context.Context, board *switchboard.Board) (string, error) {
		p, err := board.Profile(name)
		if err != nil {
			return "", err
		}
		return do(ctx, board, p)
	}
}

// reaching is what a profile is busy with on the way to a usable browser.
func reaching(p *profile) string {
	if p.IsRemote() || p.state == switchboard.Running {
		return "checking"
	}
	return "starting"
}

func (m *model) switchTo(p *profile) tea.Cmd {
	j := job{on: p}
	if p.busy == "" { // else the launcher's lock makes it wait
		j.busy = reaching(p)
	}
	j.do = m.switching(p.Name)
	return m.begin(j)
}

func (m *model) switching(name string) func(context.Context, *switchboard.Board) (string, error) {
	inTurn := m.switches.take()
	return profileWork(name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		if !p.IsRemote() && board.Status(ctx, p).Browser == nil {
			if _, err := board.Start(ctx, p, switchboard.AsConfigured); err != nil {
				return "", err
			}
		}
		return inTurn(func() (string, error) { return makeActive(ctx, board, name) })
	})
}

func makeActive(ctx context.Context, board *switchboard.Board, choice string) (string, error) {
	switched, err := board.Switch(ctx, choice, switchboard.AsConfigured)
	if err != nil {
		return "", err
	}
	name := switched.Profile.Name
	board.ShowSwitched(ctx, switched)
	if switched.Closed > 0 {
		board.Noticef("%s", switched.ClosedNote())
	}
	if pinned := os.Getenv("BP_PROFILE"); pinned != "" && pinned != name {
		board.Noticef("BP_PROFILE keeps this shell on %s.", pinned)
	}
	return "Switched to " + name + ".", nil
}

func (m *model) disconnect() tea.Cmd {
	inTurn := m.switches.take()
	return m.begin(job{do: func(ctx context.Context, board *switchboard.Board) (string, error) {
		return inTurn(func() (string, error) {
			was, err := board.Disconnect(ctx)
			if was == "" {
				return "No profile was active.", err
			}
			return "Disconnected from " + was + "; its browser was left as it is.", err
		})
	}})
}

func (m *model) start(p *profile) tea.Cmd {
	return m.begin(job{on: p, busy: reaching(p), do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		_, err := board.Start(ctx, p, switchboard.AsConfigured)
		if err == nil && p.IsSocketOnly() {
			return p.Name + " is remote and was not checked.", nil
		}
		return p.Name + " is running.", err
	})})
}

func (m *model) stop(p *profile) tea.Cmd {
	name := p.Name
	return m.confirmIfRunning(p, "Stop", job{on: p, busy: "stopping", do: func(ctx context.Context, board *switchboard.Board) (string, error) {
		configured, err := board.Lookup(name)
		if err != nil {
			return "", err
		}
		if stopped, err := board.Stop(ctx, configured); err != nil || !stopped {
			return name + " was not running.", err
		}
		return "Stopped " + name + ".", nil
	}})
}

func (m *model) restart(p *profile) tea.Cmd {
	return m.confirmIfRunning(p, "Restart", job{on: p, busy: "restarting", do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		_, err := board.Restart(ctx, p, switchboard.AsConfigured)
		return "Restarted " + p.Name + ".", err
	})})
}

// confirmIfRunning asks before a job that closes a browser's tabs.
func (m *model) confirmIfRunning(p *profile, verb string, j job) tea.Cmd {
	isOwn := !p.IsRemote() && !p.adopted && p.state != switchboard.Stopped
	if !isOwn && len(p.clients) == 0 || p.busy != "" {
		return m.begin(j)
	}
	logins := "Its logins stay."
	if p.Keep == config.KeepNothing || p.Temp {
		logins = "It is a throwaway, so its logins go too."
	}
	text := fmt.Sprintf("This closes %s. %s", count(len(p.tabs), "tab"), logins)
	if !isOwn {
		text = "bp did not start this browser, and leaves it running."
	}
	m.dialog = &question{title: verb + " " + p.Name + "?", verb: verb, text: text + cutOff(p), yes: func() tea.Cmd { return m.begin(j) }}
	return nil
}

// cutOff is a sentence that names who a stop would interrupt, if anyone.
func cutOff(p *profile) string {
	if len(p.clients) == 0 {
		return ""
	}
	const most = 5
	names := strings.Join(describeClients(p.clients[:min(most, len(p.clients))]), ", ")
	if len(p.clients) > most {
		names += fmt.Sprintf(" and %d more", len(p.clients)-most)
	}
	return " It cuts off " + names + "."
}

func (m *model) showWindow(p *profile) tea.Cmd {
	return m.begin(job{on: p, busy: reaching(p), do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		_, _, err := board.Show(ctx, p, switchboard.AsConfigured, "")
		return "Showing " + p.Name + ".", err
	})})
}

func (m *model) copyEndpoint(p *profile) tea.Cmd {
	output := m.options.Output
	return m.begin(job{on: p, do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		browser, err := board.Connect(ctx, p)
		if err != nil {
			return "", err
		}
		return copyText(ctx, output, browser.Address.URL, browser.Address.URL)
	})})
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
