package keeper

import (
	"sync"
	"time"
)

// activity knows whether the browser is in use, and since when it has not been.
type activity struct {
	mu       sync.Mutex
	requests int // all that are under way, those that only look too
	uses     int
	lastUse  time.Time
	// served counts the requests that have come and gone.
	served int
}

// hold marks a request that only looks. It does not count as use, but the keeper waits for it before it exits.
func (a *activity) hold() (done func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests++
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.requests--
		a.served++
	}
}

// use marks a client or a command, for as long as it lasts.
func (a *activity) use() (done func()) {
	release := a.hold()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.uses++
	return func() {
		defer release()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.uses--
		a.lastUse = time.Now()
	}
}

func (a *activity) touch() { a.use()() }

func (a *activity) idleFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.uses > 0 {
		return 0
	}
	return time.Since(a.lastUse)
}

func (a *activity) counts() (underWay, served int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests, a.served
}

func (a *activity) awaitQuiet(patience time.Duration) {
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); time.Sleep(time.Millisecond) {
		if underWay, _ := a.counts(); underWay == 0 {
			return
		}
	}
}
