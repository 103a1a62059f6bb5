package serve

import (
	"context"

	"bp/switchboard"
	"bp/switchboard/config"
)

// keepAlive starts the profiles that ask for it, and again whenever one has gone without `bp stop`.
func keepAlive(ctx context.Context, s *Server) {
	var starting retries
	defer starting.wait()
	everyTick(ctx, func() {
		for _, p := range s.profiles() {
			if p.KeepAlive && !p.IsRemote() && !isAlive(s.home, p) && !s.home.Rests(p) {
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
