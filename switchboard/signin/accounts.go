package signin

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bp/devtools"
	"bp/switchboard/savedstate"
)

const (
	googleAccountsOrigin = "https://accounts.google.com"
	lookupTimeout        = 10 * time.Second
)

//go:embed listaccounts.js
var listAccountsScript string

// Google is who is signed in to Google.
type Google struct {
	// Status is SignedIn, SignedOut, None or Unknown.
	Status   Status    `json:"status"`
	Accounts []Account `json:"accounts"` // those that are signed in, the primary one first
	Reason   string    `json:"reason,omitempty"`
}

// Account is a Google account.
type Account struct {
	Email string `json:"email"`
	Name  string `json:"name"`
	ID    string `json:"id"`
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

// GoogleAccounts asks Google, from inside the browser, who is signed in. A
// lookup that fails is Unknown. A browser with no Google cookie asks nothing.
func GoogleAccounts(ctx context.Context, browser *devtools.Endpoint) Google {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	google := Google{Status: Unknown, Accounts: []Account{}}
	cookies, err := savedstate.Cookies(ctx, browser)
	if err == nil && !slices.ContainsFunc(cookies, func(c savedstate.Cookie) bool { return savedstate.SiteOf(c.Host()) == "google.com" }) {
		google.Status, google.Reason = None, "the browser holds no cookie of google.com"
		return google
	}
	var accounts []Account
	if err == nil {
		accounts, err = listAccounts(ctx, browser)
	}
	switch {
	case err != nil:
		google.Reason = "the account list could not be read: " + err.Error()
	case len(accounts) == 0:
		google.Status, google.Reason = SignedOut, "Google lists no account that is signed in"
	default:
		google.Status, google.Accounts = SignedIn, accounts
	}
	return google
}

func listAccounts(ctx context.Context, browser *devtools.Endpoint) ([]Account, error) {
	var reply struct {
		Status int
		Body   string
	}
	err := savedstate.AtOrigin(ctx, browser, googleAccountsOrigin, func(tab *devtools.Conn) error {
		return evaluate(ctx, tab, listAccountsScript, &reply)
	})
	switch {
	case err != nil:
		return nil, err
	case reply.Status == 0:
		return nil, fmt.Errorf("%s is out of reach, or redirected the request", googleAccountsOrigin)
	case reply.Status != 200:
		return nil, fmt.Errorf("%s answered HTTP %d", googleAccountsOrigin, reply.Status)
	}
	return parseAccounts(reply.Body)
}

// Site is what may be told of a site's cookies.
type Site struct {
	Site           string `json:"site"`
	Cookies        int    `json:"cookies"`
	SessionCookies int    `json:"session_cookies"`
	// Expires is when the longest-lived one ends, or nil if all are session cookies.
	Expires *time.Time `json:"expires"`
}

// Sites lists the sites that hold cookies, by name.
func Sites(ctx context.Context, browser *devtools.Endpoint) ([]Site, error) {
	cookies, err := savedstate.Cookies(ctx, browser)
	sites := map[string]Site{}
	for _, cookie := range cookies {
		name := savedstate.SiteOf(cookie.Host())
		site := sites[name]
		site.Site = name
		site.Cookies++
		if expires := time.Unix(int64(cookie.Expires), 0).UTC(); cookie.IsSession() {
			site.SessionCookies++
		} else if site.Expires == nil || expires.After(*site.Expires) {
			site.Expires = &expires
		}
		sites[name] = site
	}
	return append([]Site{}, slices.SortedFunc(maps.Values(sites), func(a, b Site) int { return cmp.Compare(a.Site, b.Site) })...), err
}
