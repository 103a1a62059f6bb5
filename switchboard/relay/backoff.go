package relay

import "time"

const (
	firstDelay   = time.Second
	longestDelay = time.Minute
)

// backoff spaces out attempts at something that keeps failing. The zero value is due.
type backoff struct {
	delay time.Duration
	next  time.Time
}

func (b *backoff) isDue(now time.Time) bool {
	return !now.Before(b.next)
}

// attempt notes a try. One that comes long after it was due follows a success, and starts afresh.
func (b *backoff) attempt(now time.Time) {
	if now.Sub(b.next) > longestDelay {
		b.delay = 0
	}
	b.delay = min(max(2*b.delay, firstDelay), longestDelay)
	b.next = now.Add(b.delay)
}
