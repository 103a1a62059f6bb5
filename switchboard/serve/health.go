package serve

import (
	"cmp"
	"context"
	"sync"
	"time"

	"bp/switchboard/config"
	"bp/switchboard/signin"
)

// CheckHealth is the Chore that repeats the check of each profile that has a "health" member with a URL.
func CheckHealth(ctx context.Context, s *Server) {
	type watch struct {
		busy sync.Mutex
		last time.Time
	}
	watches := map[string]*watch{}
	var checks sync.WaitGroup
	defer checks.Wait()
	everyTick(ctx, func() {
		for _, p := range s.profiles() {
			if p.Err != nil || p.Health == nil || p.Health.URL == "" || s.home.Rests(p) {
				continue
			}
			w := cmp.Or(watches[p.Name], &watch{})
			if watches[p.Name] = w; time.Since(w.last) < cmp.Or(p.Health.Every, signin.DefaultEvery) || !w.busy.TryLock() {
				continue
			}
			w.last = time.Now()
			checks.Go(func() {
				defer w.busy.Unlock()
				s.checkOnce(ctx, p)
			})
		}
	})
}

// checkOnce remarks only on a change, since the health log has every result.
func (s *Server) checkOnce(ctx context.Context, listed *config.Profile) {
	var before, result signin.Result
	board, p, err := s.Profile(listed.Name)
	if err == nil {
		before, _ = signin.LastResult(board, p)
		result, err = signin.Check{}.RunUnattended(ctx, board.Quiet(), p)
	}
	if result.Status != "" && result.Status != before.Status {
		s.home.Noticef("health of %s: %s (%s).", listed.Name, result.Status.Words(), result.Reason)
	}
	if err != nil && ctx.Err() == nil {
		s.home.Noticef("health of %s: %v", listed.Name, err)
	}
}
