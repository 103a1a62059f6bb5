package signin

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/config"
)

// PlainLogin is a sign-in in a window with no debugging connection, for a site that turns the others away.
type PlainLogin struct {
	*launcher.PlainWindow
	// URL is the page that was opened, fit to be shown.
	URL string

	login   Login
	profile *config.Profile
	before  switchboard.Status
}

// BeginPlainLogin opens the window, in place of the profile's browser if that runs. The window outlives ctx.
func BeginPlainLogin(ctx context.Context, board *switchboard.Board, p *config.Profile, page string) (*PlainLogin, error) {
	address, err := signInPage(p, page)
	if err != nil {
		return nil, err
	}
	l := &PlainLogin{URL: loggable(address, address), login: Login{board: board, address: address}, profile: p, before: board.Status(ctx, p)}
	l.PlainWindow, err = board.OpenPlain(ctx, p, address.String())
	return l, err
}

// Finish confirms the sign-in where it can, and leaves the profile running or stopped as it was. The window must be closed.
func (l *PlainLogin) Finish(ctx context.Context) (Outcome, error) {
	board, wasRunning := l.login.board.Quiet(), l.before.State == switchboard.Running
	mode := switchboard.Headless
	if wasRunning && !l.before.Headless {
		mode = switchboard.Headed
	}
	browser, err := board.Start(ctx, l.profile, mode)
	if err != nil {
		return Outcome{}, err
	}
	l.login.Browser = browser
	outcome := l.login.confirm(ctx, sight{}) // bp saw nothing of the window
	err = Persist(ctx, board, browser)
	if !wasRunning {
		stopErr := board.StopForNow(ctx, l.profile)
		err = errors.Join(err, stopErr)
	}
	return outcome, err
}

func signInPage(p *config.Profile, page string) (*url.URL, error) {
	return webURL(cmp.Or(page, cmp.Or(p.Health, &config.Health{}).URL, GoogleSignIn))
}
