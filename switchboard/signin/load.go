package signin

import (
	"context"

	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/savedstate"
)

// LoadState puts a saved state in place of what its sites have in the browser, and returns what it loaded.
func LoadState(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, state savedstate.State) (savedstate.State, error) {
	loaded := state.Unexpired()
	for _, text := range loaded.LeftOut {
		board.Noticef("%s", text)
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
