package serve

import (
	"context"
	"sync"
	"time"
)

const (
	// turnsAtOnce stays under the 10 connections that Chromium's port queues. The kernel
	// drops any more, and their senders try again only after a second, all together.
	turnsAtOnce = 8
	// longestTurn keeps the line moving before a browser that is far away or mute.
	longestTurn = 250 * time.Millisecond
)

// turns lets a crowd of clients reach each browser a few at a time, first come first served.
type turns struct {
	mu    sync.Mutex
	taken map[string]chan struct{}
}

// await waits for a turn at a profile's browser. The caller ends it once the browser has answered, and may do so twice.
func (ts *turns) await(ctx context.Context, profile string) (endTurn func(), err error) {
	taken := ts.at(profile)
	select {
	case taken <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	giveBack := sync.OnceFunc(func() { <-taken })
	lapse := time.AfterFunc(longestTurn, giveBack)
	return func() {
		lapse.Stop()
		giveBack()
	}, nil
}

func (ts *turns) at(profile string) chan struct{} {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.taken == nil {
		ts.taken = map[string]chan struct{}{}
	}
	if ts.taken[profile] == nil {
		ts.taken[profile] = make(chan struct{}, turnsAtOnce)
	}
	return ts.taken[profile]
}
