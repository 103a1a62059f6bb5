package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/signin"
)

func loginCell(m *model, p *profile) (string, lipgloss.Style) {
	where := " " + p.healthAge + " " + safe(p.health.Site())
	switch p.health.Status {
	case "":
		return "", m.theme.plain
	case signin.SignedIn:
		return "✓ signed in" + where, m.theme.good
	case signin.SignedOut:
		return "✗ signed out" + where, m.theme.bad
	}
	return "! " + p.health.Status.Words() + where, m.theme.warning
}

func describeHealth(last signin.Result, age string) string {
	if last.Status == "" {
		return ""
	}
	return last.Status.Words() + " at " + last.Site() + ", " + age + " ago: " + last.Reason
}

// askForCheck asks for a page only if the profile's "health" member names none.
func (m *model) askForCheck(p *profile) tea.Cmd {
	if p.Health != nil && p.Health.URL != "" {
		return m.check(p, signin.Check{})
	}
	m.dialog = &form{
		title: "Check the login of " + p.Name, verb: "check",
		text:   "Name a page, and a text on it that only a signed-in person sees.",
		fields: []field{{label: "URL", text: inputOf(p.health.URL)}, {label: "Text"}},
		submit: func(values []string) (tea.Cmd, error) {
			address, err := switchboard.WebAddress(values[0])
			if err != nil {
				return nil, err
			}
			return m.check(p, signin.Check{URL: address, Expect: values[1]}), nil
		},
	}
	return nil
}

func (m *model) check(p *profile, check signin.Check) tea.Cmd {
	return m.begin(job{on: p, busy: "checking", do: profileWork(p.Name, func(ctx context.Context, board *switchboard.Board, p *config.Profile) (string, error) {
		result, err := check.Run(ctx, board.Placing(devtools.Minimized), p)
		return p.Name + ": " + result.Status.Words() + " at " + result.Site() + "; " + result.Reason + ".", err
	})})
}

func isSignedOut(m *model) bool { return m.selected().health.Status == signin.SignedOut }

// loginEnded carries the last thing that bp login said.
type loginEnded struct {
	of   *profile
	said string
	err  error
}

func (m *model) askForLogin(p *profile) tea.Cmd {
	usual := cmp.Or(cmp.Or(p.Health, &config.Health{}).URL, p.health.URL, signin.GoogleSignIn)
	m.dialog = &form{
		title: "Sign in as " + p.Name, verb: "sign in",
		fields: []field{{label: "URL", placeholder: usual}},
		submit: func(values []string) (tea.Cmd, error) {
			address, err := devtools.NormalizeURL(values[0])
			if err != nil {
				return nil, err
			}
			return m.login(p, address)
		},
	}
	return nil
}

// login hands the terminal to bp login, where its link can be clicked and copied whole.
func (m *model) login(p *profile, address string) (tea.Cmd, error) {
	bp, err := m.options.Program.Path()
	if err != nil {
		return nil, err
	}
	var said strings.Builder
	cmd := exec.Command(bp, "login", "--config", m.options.Paths.File, "--profile", p.Name, "--", address)
	cmd.Stderr = io.MultiWriter(os.Stderr, &said)
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		return loginEnded{of: p, said: strings.TrimPrefix(lines[len(lines)-1], "bp: "), err: err}
	}), nil
}

func (m *model) afterLogin(ended loginEnded) tea.Cmd {
	if ended.err != nil {
		m.complain(errors.New(cmp.Or(ended.said, ended.err.Error())))
	} else {
		m.say(ended.said)
	}
	ended.of.outdate()
	return tea.Batch(m.reloadInventory(), tea.EnableMouseCellMotion)
}
