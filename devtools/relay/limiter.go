package relay

import (
	"context"
	"sync"
	"time"
)

const (
	// dialsAtOnce stays under the 10 connections that Chromium's port queues. The kernel
	// drops any more, and their senders try again only after a second, all together.
	dialsAtOnce = 8
	// longestDial keeps the line moving before a browser that is far away or mute.
	longestDial = 250 * time.Millisecond
)

// DialLimiter lets a crowd of clients reach a browser's own port a few at a time, first come first served.
type DialLimiter struct{ dialing chan struct{} }

// NewDialLimiter returns a limiter for one browser.
func NewDialLimiter() DialLimiter { return DialLimiter{make(chan struct{}, dialsAtOnce)} }

// Wait returns once the caller may dial. It calls done when the browser has answered, and may do so twice.
func (l DialLimiter) Wait(ctx context.Context) (done func(), err error) {
	select {
	case l.dialing <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release := sync.OnceFunc(func() { <-l.dialing })
	lapse := time.AfterFunc(longestDial, release)
	return func() {
		lapse.Stop()
		release()
	}, nil
}
