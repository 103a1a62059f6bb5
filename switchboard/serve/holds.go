package serve

import (
	"context"
	"maps"
	"slices"
	"sync"

	"bp/devtools"
	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/config"
)

// holds has the connections that keep headers and proxy credentials in force, by profile.
type holds struct {
	mu  sync.Mutex
	all map[string]*hold
}

type hold struct {
	mu        sync.Mutex
	conn      *devtools.Conn
	browserID string
	scope     string
}

func (hs *holds) of(name string) *hold {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.all == nil {
		hs.all = map[string]*hold{}
	}
	if hs.all[name] == nil {
		hs.all[name] = &hold{}
	}
	return hs.all[name]
}

// hold returns once a profile's options are in force in its running browser.
func (s *Server) hold(ctx context.Context, board *switchboard.Board, p *config.Profile) error {
	browser, err := board.Reach(ctx, p)
	if err != nil {
		return err
	}
	h := s.holds.of(p.Name)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.covers(p) && h.browserID == browser.Info.BrowserID {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, devtools.StepTimeout+launcher.ProbeTimeout)
	defer cancel()
	conn, err := intercept(ctx, browser, s.rulesOf(p))
	if err != nil {
		return err
	}
	h.release() // only now, so that no request slips between the two
	h.conn, h.browserID, h.scope = conn, browser.Info.BrowserID, scopeOf(p)
	return nil
}

// rulesOf returns the profile as each request finds it, so that an edit holds at once.
// While the config cannot be read, the last good one holds.
func (s *Server) rulesOf(last *config.Profile) func() *config.Profile {
	where := whereabouts(last)
	return func() *config.Profile {
		if _, now, err := s.Profile(last.Name); err == nil && whereabouts(now) == where {
			last = now
		}
		return last
	}
}

func (h *hold) covers(p *config.Profile) bool {
	return h.conn != nil && !isClosed(h.conn.Done()) && h.scope == scopeOf(p)
}

func (h *hold) release() {
	if h.conn != nil {
		h.conn.Close()
		h.conn = nil
	}
}

// names lists the profiles that have or have had a hold.
func (hs *holds) names() []string {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return slices.Collect(maps.Keys(hs.all))
}

func (hs *holds) release(name string) {
	h := hs.of(name)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.release()
}

func (hs *holds) releaseAll() {
	for _, name := range hs.names() {
		hs.release(name)
	}
}

// isKept reports whether a profile's hold is as it should be, or is being seen to.
func (hs *holds) isKept(p *config.Profile) bool {
	h := hs.of(p.Name)
	if !h.mu.TryLock() {
		return true
	}
	defer h.mu.Unlock()
	return h.covers(p)
}
