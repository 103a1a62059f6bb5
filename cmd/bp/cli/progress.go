package cli

import (
	"context"
	"time"

	"bp/switchboard/savedstate"
)

// progressInterval keeps a quick command silent, and a log of a slow one short.
const progressInterval = time.Second

// withProgress reports how many of a profile's sites have been visited.
func (a *app) withProgress(ctx context.Context) context.Context {
	last := time.Now()
	return savedstate.WithProgress(ctx, func(p savedstate.Progress) {
		if p.Done < p.Total && time.Since(last) >= progressInterval {
			last = time.Now()
			a.noticef("%s...", p)
		}
	})
}
