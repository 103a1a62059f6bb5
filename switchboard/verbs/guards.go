package verbs

import (
	"context"
	"maps"
	"sync"

	"bp/switchboard/policy"
)

// sessionGuards guards the tab that an agent works in, and those of its own that it has worked in before.
// A script that it has left in one of those is still running.
type sessionGuards struct {
	mu    sync.Mutex
	byTab map[string]*policy.NavigationGuard
}

// cover returns the guard on the call's tab.
func (s *sessionGuards) cover(ctx context.Context, c *Call) (*policy.NavigationGuard, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if guard := s.byTab[c.Tab.ID]; guard.IsCurrent() {
		return guard, nil
	}
	guard, err := c.Policy.Guard(ctx, c.Browser.Endpoint, c.Tab.ID)
	if err != nil {
		return nil, err
	}
	owners := c.host.Sessions.Owners()
	maps.DeleteFunc(s.byTab, func(tab string, old *policy.NavigationGuard) bool {
		isDone := tab == c.Tab.ID || owners[tab] != c.Session.Name || old.HasEnded()
		if isDone {
			old.Close()
		}
		return isDone
	})
	if s.byTab == nil {
		s.byTab = map[string]*policy.NavigationGuard{}
	}
	s.byTab[c.Tab.ID] = guard
	return guard, nil
}

func (s *sessionGuards) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, guard := range s.byTab {
		guard.Close()
	}
}
