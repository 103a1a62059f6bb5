package signin

import (
	"context"
	"strings"
	"time"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/google"
	"bp/switchboard/lastrun"
	"bp/switchboard/savedstate"
)

const lookupTimeout = 10 * time.Second

// Google is who is signed in to Google.
type Google struct {
	// Status is SignedIn, SignedOut, None or Unknown.
	Status   Status           `json:"status"`
	Accounts []google.Account `json:"accounts"` // those that are signed in, the primary one first
	Reason   string           `json:"reason,omitempty"`
}

// String says the whole result in a line.
func (g Google) String() string {
	if g.Status != SignedIn {
		return g.Status.Words() + ": " + g.Reason
	}
	emails := make([]string, len(g.Accounts))
	for i, account := range g.Accounts {
		emails[i] = account.Email
	}
	return "signed in as " + strings.Join(emails, ", ")
}

func noGoogleAccount(status Status, reason string) Google {
	return Google{Status: status, Accounts: []google.Account{}, Reason: reason}
}

func googleResult(accounts []google.Account, failure string) Google {
	switch {
	case failure != "":
		return noGoogleAccount(Unknown, "the account list could not be read: "+failure)
	case len(accounts) == 0:
		return noGoogleAccount(SignedOut, "Google lists no account that is signed in")
	}
	return Google{Status: SignedIn, Accounts: accounts}
}

// GoogleAccounts asks Google, from inside the browser, who is signed in. A
// lookup that fails is Unknown. A browser with no Google cookie asks nothing.
func GoogleAccounts(ctx context.Context, browser *devtools.Endpoint) Google {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	cookies, err := savedstate.Cookies(ctx, browser)
	if err == nil && !google.HasCookie(cookies) {
		return noGoogleAccount(None, "the browser holds no cookie of google.com")
	}
	var accounts []google.Account
	if err == nil {
		accounts, err = google.ListAccounts(ctx, browser)
	}
	if err != nil {
		return googleResult(nil, err.Error())
	}
	return googleResult(accounts, "")
}

// Accounts is what may be told of a profile's logins.
type Accounts struct {
	Profile string            `json:"profile"`
	Google  Google            `json:"google"`
	Sites   []savedstate.Site `json:"sites"`
	// StoppedAt is set if the browser is stopped, and this is what it held then.
	StoppedAt *time.Time `json:"stopped_at,omitempty"`
	Error     string     `json:"error,omitempty"`
}

// AccountsOf asks a running browser, and goes by the record of a stopped one. It launches nothing.
func AccountsOf(ctx context.Context, board *switchboard.Board, p *config.Profile) (Accounts, error) {
	browser, err := board.Connect(ctx, p)
	if err != nil {
		last, recorded := lastrun.ReadAccounts(board.StateDir(p))
		if !recorded || p.IsRemote() || p.Keep == config.KeepNothing || board.Status(ctx, p).State != switchboard.Stopped {
			return UnknownAccounts(p, err.Error()), err
		}
		held := Accounts{Profile: p.Name, Google: googleResult(last.Google, last.GoogleError), Sites: last.Sites, StoppedAt: &last.Time}
		if last.GoogleLogin == "" {
			held.Google = noGoogleAccount(None, "the browser held no Google login")
		}
		return held, nil
	}
	cookies, err := savedstate.Cookies(ctx, browser.Endpoint)
	if err != nil {
		return UnknownAccounts(p, err.Error()), err
	}
	return Accounts{Profile: p.Name, Google: GoogleAccounts(ctx, browser.Endpoint), Sites: savedstate.Sites(cookies)}, nil
}

// UnknownAccounts stands for a profile that could not be asked.
func UnknownAccounts(p *config.Profile, why string) Accounts {
	return Accounts{Profile: p.Name, Google: noGoogleAccount(Unknown, why), Sites: []savedstate.Site{}, Error: why}
}
