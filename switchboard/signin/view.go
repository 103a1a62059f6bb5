package signin

import (
	"context"
	"errors"
	"slices"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/liveview"
)

// View serves the live view of a tab: the one with that id or prefix, else the
// session's current one, else the front one. Looking on makes no tab the session's.
func View(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, session, idPrefix string, port int) (*liveview.Server, error) {
	tabs, err := browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	current := board.CurrentTab(browser, session)
	var tab devtools.Target
	switch at := slices.IndexFunc(tabs, func(t devtools.Target) bool { return t.ID == current }); {
	case idPrefix != "":
		tab, err = devtools.FindTab(tabs, idPrefix)
	case at >= 0:
		tab = tabs[at]
	case len(tabs) > 0:
		tab = tabs[0]
		board.Noticef("With no current tab, showing the front one; --tab picks another.")
	default:
		err = errors.New("the browser has no tab to show; `bp open URL` makes one")
	}
	if err != nil {
		return nil, err
	}
	return liveview.Serve(ctx, browser.Endpoint, liveview.Options{Tab: tab.ID, Label: browser.Profile.Name, Port: port})
}
