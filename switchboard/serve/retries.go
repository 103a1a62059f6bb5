package serve

import (
	"sync"
	"time"

	"bp/internal/backoff"
)

// retries runs attempts by name, one at a time for each, and ever more rarely.
type retries struct {
	running  sync.WaitGroup
	attempts map[string]*attempts
}

type attempts struct {
	busy sync.Mutex
	backoff.Backoff
}

func (r *retries) try(name string, attempt func()) {
	if r.attempts == nil {
		r.attempts = map[string]*attempts{}
	}
	if r.attempts[name] == nil {
		r.attempts[name] = &attempts{}
	}
	a := r.attempts[name]
	if !a.IsDue(time.Now()) || !a.busy.TryLock() {
		return
	}
	a.Attempt(time.Now())
	r.running.Go(func() {
		defer a.busy.Unlock()
		attempt()
	})
}

func (r *retries) wait() { r.running.Wait() }
