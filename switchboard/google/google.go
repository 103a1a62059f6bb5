// Package google asks Google, from inside a browser, which accounts are signed in.
package google

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/switchboard/savedstate"
)

// Origin is where people sign in to Google.
const Origin = "https://accounts.google.com"

//go:embed listaccounts.js
var listAccountsScript string

// Account is a Google account.
type Account struct {
	Email string `json:"email"`
	Name  string `json:"name"`
	ID    string `json:"id"`
}

// HasCookie reports whether there is anything to ask Google about.
func HasCookie(cookies []savedstate.Cookie) bool {
	return slices.ContainsFunc(cookies, func(c savedstate.Cookie) bool { return savedstate.SiteOf(c.Host()) == "google.com" })
}

// ListAccounts returns the accounts that are signed in, the primary one first.
func ListAccounts(ctx context.Context, browser *devtools.Endpoint) ([]Account, error) {
	var evaluated runtime.EvaluateReply
	err := savedstate.AtOrigin(ctx, browser, Origin, func(tab *devtools.Conn) error {
		return tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(listAccountsScript).SetAwaitPromise(true).SetReturnByValue(true), &evaluated)
	})
	var reply struct {
		Status int
		Body   string
	}
	switch {
	case err != nil:
		return nil, err
	case json.Unmarshal(evaluated.Result.Value, &reply) != nil || reply.Status == 0:
		return nil, fmt.Errorf("%s is out of reach, or redirected the request", Origin)
	case reply.Status != 200:
		return nil, fmt.Errorf("%s answered HTTP %d", Origin, reply.Status)
	}
	return parseAccounts(reply.Body)
}
