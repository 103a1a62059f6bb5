package serve

import (
	"cmp"
	"context"
	"sync"
	"time"

	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/signin"
)

// checkHealth repeats the check of each profile that has a "health" member with a URL.
func (s *Server) checkHealth() {
	type watch struct {
		busy sync.Mutex
		last time.Time
	}
	watches := map[string]*watch{}
	var checks sync.WaitGroup
	defer checks.Wait()
	everyTick(s.life, func() {
		board, profiles := s.profiles()
		for _, p := range profiles {
			if p.Health == nil || p.Health.URL == "" || s.home.StopMark(p).IsSet() {
				continue
			}
			w := cmp.Or(watches[p.Name], &watch{})
			if watches[p.Name] = w; time.Since(w.last) < cmp.Or(p.Health.Every, signin.DefaultEvery) || !w.busy.TryLock() {
				continue
			}
			w.last = time.Now()
			checks.Go(func() {
				defer w.busy.Unlock()
				checkOnce(s.life, board, p)
			})
		}
	})
}

// checkOnce remarks only on a change, since the health log has every result.
func checkOnce(ctx context.Context, board *switchboard.Board, p *config.Profile) {
	before, _ := signin.LastResult(board, p)
	result, err := signin.Check{}.RunUnattended(ctx, board.Quiet(), p)
	if result.Status != "" && result.Status != before.Status {
		board.Noticef("health of %s: %s (%s).", p.Name, result.Status.Words(), result.Reason)
	}
	if err != nil && ctx.Err() == nil {
		board.Noticef("health of %s: %v", p.Name, err)
	}
}
