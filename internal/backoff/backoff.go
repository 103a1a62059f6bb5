// Package backoff spaces out attempts at something that keeps failing.
package backoff

import "time"

const (
	firstDelay   = time.Second
	longestDelay = time.Minute
)

// Backoff doubles its delay with each attempt, from a second to a minute. The zero value is due.
type Backoff struct {
	delay time.Duration
	next  time.Time
}

// IsDue reports whether the next attempt may be made.
func (b *Backoff) IsDue(now time.Time) bool {
	return !now.Before(b.next)
}

// Attempt notes a try. One that comes long after it was due follows a success, and starts afresh.
func (b *Backoff) Attempt(now time.Time) {
	if now.Sub(b.next) > longestDelay {
		b.delay = 0
	}
	b.delay = min(max(2*b.delay, firstDelay), longestDelay)
	b.next = now.Add(b.delay)
}
