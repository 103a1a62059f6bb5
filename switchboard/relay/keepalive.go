package relay

import (
	"cmp"
	"context"

	"bp/switchboard"
	"bp/switchboard/config"
)

// keepAlive starts the profiles that ask for it, and again whenever one has gone without `bp stop`.
func keepAlive(ctx context.Context, s *Server) {
	var starting retries
	defer starting.wait()
	for _, p := range s.home.Config.Profiles {
		s.home.EndRest(p)
	}
	everyTick(ctx, func() {
		board, err := s.Board()
		if err != nil {
			return
		}
		for _, p := range board.Config.Profiles {
			if own, err := s.settings.board(p.Name); p.Err != nil && err == nil { // a command may have brought the ${VAR} that it lacks
				p = cmp.Or(own.Config.Find(p.Name), p)
			}
			if p.KeepAlive && !p.IsRemote() && !isAlive(board, p) && !board.Rests(p) {
				starting.try(p.Name, func() { s.revive(ctx, p) })
			}
		}
	})
}

func (s *Server) revive(ctx context.Context, listed *config.Profile) {
	var browser *switchboard.Browser
	board, p, err := s.Profile(listed.Name)
	if err == nil {
		browser, err = board.KeepAlive(ctx, p)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.home.Noticef("keep_alive failed, and will try again: %v", err)
	case browser != nil && browser.Launched:
		s.home.Noticef("keep_alive started %s (pid %d).", p.Name, browser.Instance.Process.PID)
	}
}
