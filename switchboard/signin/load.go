package signin

import (
	"context"
	"slices"

	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/savedstate"
)

// LoadState puts a saved state in place of what its sites have in the browser, and returns what it loaded.
func LoadState(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, state savedstate.State) (savedstate.State, error) {
	loaded := state.Unexpired()
	if expired := len(state.Cookies) - len(loaded.Cookies); expired > 0 {
		board.Noticef("Cookies that have expired are left out (%d of %d); a login may have ended with them.", expired, len(state.Cookies))
	}
	if slices.ContainsFunc(state.Origins, func(o savedstate.Origin) bool { return len(o.IndexedDB) > 0 }) {
		board.Noticef("The file also holds IndexedDB data, which bp does not load; a login that lives there is missing.")
	}
	if err := browser.CheckRoom(); err != nil {
		return loaded, err
	}
	for i, cookie := range loaded.Cookies {
		if browser.Instance.IsShell && cookie.IsSession() {
			loaded.Cookies[i].Expires = launcher.ShellCookieExpiry()
		}
	}
	if err := loaded.Replace(ctx, browser.Endpoint); err != nil {
		return loaded, err
	}
	return loaded, board.SaveKept(ctx, browser)
}
