package serve

import (
	"sync"
	"time"
)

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

// retries runs attempts by name, one at a time for each, and ever more rarely.
type retries struct {
	running  sync.WaitGroup
	attempts map[string]*attempts
}

type attempts struct {
	busy sync.Mutex
	backoff
}

func (r *retries) try(name string, attempt func()) {
	if r.attempts == nil {
		r.attempts = map[string]*attempts{}
	}
	if r.attempts[name] == nil {
		r.attempts[name] = &attempts{}
	}
	a := r.attempts[name]
	if !a.isDue(time.Now()) || !a.busy.TryLock() {
		return
	}
	a.attempt(time.Now())
	r.running.Go(func() {
		defer a.busy.Unlock()
		attempt()
	})
}

func (r *retries) wait() { r.running.Wait() }
