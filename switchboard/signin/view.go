package signin

import (
	"cmp"
	"context"
	"errors"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/liveview"
	"bp/switchboard/sessions"
)

// ViewOptions say what a live view shows.
type ViewOptions struct {
	Session string // the session to follow; "" follows the one that acted last
	Tab     string // an id or its start, to show in place of that session's tab
	Port    int    // 0 picks one
}

// View serves a live view of a running browser. Looking on makes no tab a session's.
func View(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, opts ViewOptions) (*liveview.Server, error) {
	var first devtools.Target
	if opts.Tab != "" {
		tabs, err := browser.Tabs(ctx)
		if err != nil {
			return nil, err
		}
		if first, err = devtools.FindTab(tabs, opts.Tab); err != nil {
			return nil, err
		}
	}
	return liveview.Watch(ctx, watchedProfile(board, browser.Profile, opts.Session), first.ID, opts.Port)
}

// reloaded is the board with today's config, or with the last one while the file cannot be read.
func reloaded(board *switchboard.Board) *switchboard.Board {
	if current, err := board.Reload(); err == nil {
		return current.Quiet()
	}
	return board.Quiet()
}

// connectAgain finds a profile's browser after a restart, which may have applied a new config.
func connectAgain(ctx context.Context, board *switchboard.Board, p *config.Profile) (*switchboard.Browser, error) {
	board = reloaded(board)
	p, err := board.Profile(p.Name)
	if err != nil {
		return nil, err
	}
	return board.Connect(ctx, p)
}

// viewedProfile describes a profile to the live view. Sessions may be nil.
func viewedProfile(board *switchboard.Board, p *config.Profile, sessions func() liveview.Sessions) liveview.Profile {
	connect := func(ctx context.Context) (*liveview.Browser, error) {
		if p.IsAttached() { // waiting for it to come back must not ask the person for their consent
			if status := board.Status(ctx, p); status.State != switchboard.Running {
				return nil, cmp.Or(status.Err, errors.New("bp is not connected to the everyday browser"))
			}
		}
		browser, err := connectAgain(ctx, board, p)
		if err != nil {
			return nil, err
		}
		return &liveview.Browser{
			Endpoint: browser.ListedAs(control.View).Endpoint, Local: isOnThisMachine(browser.Profile),
			NoReconnect: browser.Profile.IsSocketOnly(),
			RestoreLayout: func(ctx context.Context, tab string) {
				err := board.Quiet().Keeper(browser.Profile).Ask(ctx, control.RestoreViewportPath, tab, nil)
				if err != nil {
					board.Noticef("If the tab had an emulated size, it may have lost it: %v.", err)
				}
			},
		}, nil
	}
	return liveview.Profile{Name: p.Name, Color: p.Color.Hex(), Connect: connect, Sessions: sessions}
}

// watchedProfile follows a session, or with no name the one that acted last.
func watchedProfile(board *switchboard.Board, p *config.Profile, session string) liveview.Profile {
	dir := board.SessionsDir(p)
	return viewedProfile(board, p, func() liveview.Sessions {
		found := liveview.Sessions{Owners: sessions.StoredOwners(dir)}
		for tab, owner := range found.Owners {
			found.Owners[tab] = cmp.Or(owner, sessions.DefaultLabel)
		}
		for _, record := range sessions.Records(dir) {
			if session == "" || record.Session == session {
				found.Followed = append(found.Followed, record.Tab)
			}
		}
		return found
	})
}

// PersistRunning is Persist for those of the profiles that still run when a view ends. People sign in that way too.
func PersistRunning(ctx context.Context, board *switchboard.Board, names []string) (err error) {
	board = reloaded(board)
	for _, name := range names {
		p, missing := board.Profile(name)
		if missing != nil || board.Status(ctx, p).State != switchboard.Running {
			continue
		}
		browser, failure := board.Connect(ctx, p)
		if failure == nil {
			failure = Persist(ctx, board, browser)
		}
		err = errors.Join(err, failure)
	}
	return err
}
