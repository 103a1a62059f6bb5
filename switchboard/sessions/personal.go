package sessions

import (
	"errors"
	"slices"
)

// ErrPersonsTab is why an agent may not use a tab of the person's own browser.
var ErrPersonsTab = errors.New("that tab is the user's own, and they have not given it to this session")

// MayUse reports whether the session may see and name a tab. Whoever has a
// shell may name any, which is how a tab is given. An MCP agent in a person's browser has only its own.
func (s *Session) MayUse(id string) bool {
	r := s.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.options.Personal || s.connection == nil {
		return true
	}
	return id == s.current.id || slices.ContainsFunc(r.made, func(tab madeTab) bool { return tab.ID == id && tab.Session == s.Name })
}
