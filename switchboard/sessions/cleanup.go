package sessions

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

const (
	// leftTabsKept is how many tabs of ended MCP connections stay open, for a person to look at.
	leftTabsKept = 5
	// unusedLimit is how long a named session's tab stays open without use.
	unusedLimit = 24 * time.Hour
	// recordLife is how long a closed tab is remembered, so that its session is told and not moved to another.
	recordLife = 30 * 24 * time.Hour
)

// madeTab is a tab that bp made for a session. Only such tabs are ever closed unasked.
type madeTab struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	// ForPerson marks one that was opened for a person to see. Only its session's own `close` closes it.
	ForPerson  bool        `json:"for_person,omitempty"`
	Connection *Connection `json:"connection,omitempty"`
	// Left says that its MCP connection has ended.
	Left bool      `json:"left,omitempty"`
	Used time.Time `json:"used"`
}

// Made records that the session has opened a tab, or caused a page to.
func (s *Session) Made(id string, forPerson bool) error {
	r := s.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.made, func(tab madeTab) bool { return tab.ID == id }) {
		return nil
	}
	r.made = append(r.made, madeTab{ID: id, Session: s.Name, ForPerson: forPerson, Connection: s.connection, Used: time.Now()})
	return r.saveMade()
}

// markUsed notes a use of a tab other than as a session's current one. The mutex is held.
func (r *Registry) markUsed(id string) {
	for i := range r.made {
		if r.made[i].ID == id {
			r.made[i].Used = time.Now()
		}
	}
}

// Close ends the session and closes the tabs that it made, apart from those that another session has taken since.
func (s *Session) Close(ctx context.Context, closeTabs func(ids []string) error) (closed []string, err error) {
	r := s.registry
	open, err := r.options.Browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	closed = []string{}
	for _, tab := range r.made {
		taken := slices.ContainsFunc(r.holders(tab.ID), func(holder *Session) bool { return holder != s })
		if tab.Session == s.Name && !taken && isOpen(open, tab.ID) {
			closed = append(closed, tab.ID)
		}
	}
	r.mu.Unlock()
	if len(closed) > 0 {
		if err := closeTabs(closed); err != nil {
			return nil, err
		}
	}
	return closed, s.Leave()
}

// Leave ends the session. The tabs that it made stay open until Tidy finds them due.
func (s *Session) Leave() error {
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	return s.leave()
}

// leave is Leave with the mutex held.
func (s *Session) leave() error {
	r := s.registry
	// The tabs go to the end of the list, so that those that were left last are kept longest.
	var others, own []madeTab
	for _, tab := range r.made {
		if tab.Session != s.Name || tab.Left {
			others = append(others, tab)
			continue
		}
		tab.Left, tab.Used = true, time.Now()
		if tab.ID == s.current.id {
			own = append(own, tab)
		} else {
			own = slices.Insert(own, 0, tab)
		}
	}
	r.made = slices.Concat(others, own)
	s.current = heldTab{}
	s.Values.close()
	delete(r.sessions, s.Name)
	r.detachUnneeded()
	err := os.Remove(recordPath(r.options.Dir, s.Name))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if len(own) > 0 {
		err = errors.Join(err, r.saveMade())
	}
	return err
}

func (s *Session) isStale() bool { return time.Since(s.used) > unusedLimit }

// Tidy ends the sessions whose MCP server has died, and closes the tabs that are due.
func (r *Registry) Tidy(ctx context.Context) error {
	listed := time.Now()
	open, err := r.options.Browser.Tabs(ctx)
	if err != nil {
		return err
	}
	due, err := r.forgetAndFindDue(open, listed)
	return errors.Join(err, r.closeUnwatched(ctx, open, due))
}

// NeedsTidying reports whether Tidy could find anything to do. It does not ask the browser.
func (r *Registry) NeedsTidying() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, session := range r.sessions {
		if session.isStale() || session.connection != nil && session.connection.ended() {
			return true
		}
	}
	return len(r.dueTabs()) > 0
}

func (r *Registry) forgetAndFindDue(open []devtools.Target, listed time.Time) (due []string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, session := range r.sessions {
		hasEnded := session.connection != nil && session.connection.ended()
		isForgotten := session.current.id == "" && session.isStale() || time.Since(session.used) > recordLife && !isOpen(open, session.current.id)
		if hasEnded || isForgotten {
			err = errors.Join(err, session.leave())
		} else if session.isStale() && session.connection == nil {
			session.Values.close()
		}
	}
	r.detachUnneeded()
	before := len(r.made)
	r.made = slices.DeleteFunc(r.made, func(tab madeTab) bool { return !isOpen(open, tab.ID) && tab.Used.Before(listed) })
	if len(r.made) < before {
		err = errors.Join(err, r.saveMade())
	}
	return r.dueTabs(), err
}

// dueTabs returns the tabs to close unasked. The mutex is held.
func (r *Registry) dueTabs() (due []string) {
	left := 0
	for _, tab := range slices.Backward(r.made) {
		holders := r.holders(tab.ID)
		inUse := slices.ContainsFunc(holders, func(holder *Session) bool { return !holder.isStale() || holder.Name == "" })
		switch {
		case tab.ForPerson || tab.Session == "" || inUse:
		case tab.Left && tab.Connection != nil:
			if left++; left > leftTabsKept {
				due = append(due, tab.ID)
			}
		case time.Since(tab.Used) > unusedLimit:
			due = append(due, tab.ID)
		}
	}
	return due
}

// CloseBeforeStop closes the tabs that bp made for sessions, so that the browser does not restore them at its next start.
func (r *Registry) CloseBeforeStop(ctx context.Context) error {
	var ids []string
	r.mu.Lock()
	for _, tab := range r.made {
		if !tab.ForPerson {
			ids = append(ids, tab.ID)
		}
	}
	r.mu.Unlock()
	if len(ids) == 0 {
		return nil
	}
	return r.options.Browser.CloseTabs(ctx, ids...)
}

func (r *Registry) closeUnwatched(ctx context.Context, open []devtools.Target, due []string) error {
	due = slices.DeleteFunc(due, func(id string) bool { return !isOpen(open, id) })
	due = slices.DeleteFunc(due, func(id string) bool { return r.isWatched(ctx, id, id == open[0].ID) })
	if len(due) == len(open) && len(due) > 0 { // a browser that someone else started would quit with its last tab
		due = due[1:]
	}
	if len(due) == 0 {
		return nil
	}
	return r.options.Browser.CloseTabs(ctx, due...)
}

// isWatched reports whether a person may have the tab in front of them. In a window, one that does not answer counts.
func (r *Registry) isWatched(ctx context.Context, id string, usedLast bool) bool {
	if r.options.Viewed != nil && r.options.Viewed(id) {
		return true
	}
	if r.options.Headless || r.options.Remote && !usedLast {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	conn, err := r.options.Browser.DialTarget(ctx, id)
	if err != nil {
		return true
	}
	defer conn.Close()
	var reply runtime.EvaluateReply
	err = conn.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs("document.hidden"), &reply)
	return err != nil || string(reply.Result.Value) != "true"
}

func isOpen(open []devtools.Target, id string) bool {
	return slices.ContainsFunc(open, func(tab devtools.Target) bool { return tab.ID == id })
}
