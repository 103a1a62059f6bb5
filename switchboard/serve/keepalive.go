package serve

import (
	"context"

	"bp/switchboard"
	"bp/switchboard/config"
)

// keepAlive starts the profiles that ask for it, and again whenever a browser or its keeper has gone without `bp stop`.
func (s *Server) keepAlive() {
	var starting retries
	defer starting.wait()
	everyTick(s.life, func() {
		board, profiles := s.profiles()
		for _, p := range profiles {
			if p.KeepAlive && !p.IsRemote() && !isKept(board, p) && !board.StopMark(p).IsSet() {
				starting.try(p.Name, func() { revive(s.life, board, p) })
			}
		}
	})
}

func isKept(board *switchboard.Board, p *config.Profile) bool {
	launch, _ := board.Local(p).Recorded()
	_, hasKeeper := board.Keeper(p).Dir().Running()
	return hasKeeper && launch.Process.Alive()
}

func revive(ctx context.Context, board *switchboard.Board, p *config.Profile) {
	browser, err := board.KeepAlive(ctx, p)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		board.Noticef("keep_alive failed, and will try again: %v", err)
	case browser != nil && browser.Launched:
		board.Noticef("keep_alive started %s (pid %d).", p.Name, browser.Instance.Process.PID)
	}
}
