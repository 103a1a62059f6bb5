// Package intercept pauses a browser's requests and decides what becomes of them.
//
// A connection has only one set of Fetch patterns, and each paused request takes
// only one answer. So every user of Fetch adds a Rule here, and this package
// merges the rules of a connection. On a connection to the browser as a whole,
// a rule covers every tab, frame and worker. On a tab's, it covers that tab
// without its cross-site frames.
package intercept

import (
	"context"
	"slices"
	"sync"

	"github.com/mafredri/cdp/protocol/fetch"

	"bp/devtools"
)

// Rule says which requests to pause and what to do with them. Its functions run
// in a goroutine for each request, so they may wait, and must be safe for
// concurrent use. Their context ends with the rule or the connection.
type Rule struct {
	Patterns []Pattern
	// OnRequest decides about a paused request. Without it, the request goes on.
	OnRequest func(context.Context, *Request) Verdict
	// OnAuth answers a server or proxy that asks for a password for a request that Patterns match.
	OnAuth func(context.Context, *Challenge) AuthAnswer
}

// Interception is a rule that is in force on a connection.
type Interception struct {
	rule    Rule
	owner   *interceptor
	ctx     context.Context
	cancel  context.CancelFunc
	enabled *devtools.Pending
}

// Add puts a rule in force until Remove or the end of the connection. ctx limits only the wait for the browser.
func Add(ctx context.Context, conn *devtools.Conn, rule Rule) (*Interception, error) {
	added := Start(ctx, conn, rule)
	if err := added.Wait(); err != nil {
		added.Remove()
		return nil, err
	}
	return added, nil
}

// Start is Add without the wait. The rule holds for whatever is sent on the connection afterwards.
// A tab confirms a rule only once its page can answer, which an open dialog prevents.
func Start(ctx context.Context, conn *devtools.Conn, rule Rule) *Interception {
	owner := interceptorOf(conn)
	added := &Interception{rule: rule, owner: owner}
	added.ctx, added.cancel = context.WithCancel(owner.ctx)
	owner.mu.Lock()
	defer owner.mu.Unlock()
	owner.active = append(owner.active, added)
	added.enabled = owner.sendPatterns(ctx)
	return added
}

// Wait returns the browser's answer to Start.
func (i *Interception) Wait() error { return i.enabled.Wait(nil) }

// Remove ends the rule and leaves the connection's other rules in force. It does nothing on nil.
func (i *Interception) Remove() {
	if i == nil {
		return
	}
	i.cancel()
	i.owner.mu.Lock()
	defer i.owner.mu.Unlock()
	if at := slices.Index(i.owner.active, i); at >= 0 {
		i.owner.active = slices.Delete(i.owner.active, at, at+1)
		i.owner.sendPatterns(i.owner.ctx)
	}
}

// interceptors maps each open connection that has had a rule to its interceptor.
var interceptors struct {
	sync.Mutex
	byConn map[*devtools.Conn]*interceptor
}

// interceptor serves all the rules of one connection.
type interceptor struct {
	conn *devtools.Conn
	ctx  context.Context // ends with the connection

	mu         sync.Mutex
	active     []*Interception
	authorized []authorization // the latest requests that were given credentials
}

func interceptorOf(conn *devtools.Conn) *interceptor {
	interceptors.Lock()
	defer interceptors.Unlock()
	if existing := interceptors.byConn[conn]; existing != nil {
		return existing
	}
	if interceptors.byConn == nil {
		interceptors.byConn = map[*devtools.Conn]*interceptor{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	created := &interceptor{conn: conn, ctx: ctx}
	interceptors.byConn[conn] = created
	events := conn.Listen(requestPaused, authRequired)
	go func() {
		created.serve(events)
		cancel()
		interceptors.Lock()
		defer interceptors.Unlock()
		delete(interceptors.byConn, conn)
	}()
	return created
}

const (
	requestPaused = "Fetch.requestPaused"
	authRequired  = "Fetch.authRequired"
)

func (i *interceptor) serve(events *devtools.Events) {
	defer events.Close()
	for {
		event, err := events.Next(i.ctx)
		if err != nil {
			return
		}
		if event.Method == authRequired {
			go i.answerChallenge(event)
		} else {
			go i.answerRequest(event)
		}
	}
}

// sendPatterns tells the browser of the active rules. The caller holds the mutex, which keeps the calls in order.
func (i *interceptor) sendPatterns(ctx context.Context) *devtools.Pending {
	var args fetch.EnableArgs
	for _, active := range i.active {
		for _, pattern := range active.rule.Patterns {
			args.Patterns = append(args.Patterns, pattern.wire())
		}
		if active.rule.OnAuth != nil {
			args.SetHandleAuthRequests(true)
		}
	}
	if len(args.Patterns) == 0 { // an empty list would pause everything
		return i.conn.Send(ctx, "Fetch.disable", nil)
	}
	return i.conn.Send(ctx, "Fetch.enable", &args)
}

// matching returns the rules that have such a pattern, oldest first.
func (i *interceptor) matching(matches func(Pattern) bool) (rules []*Interception) {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, active := range i.active {
		if slices.ContainsFunc(active.rule.Patterns, matches) {
			rules = append(rules, active)
		}
	}
	return rules
}

// failUnreadable stops a request whose event cannot be decoded, since no guard has seen it.
func (i *interceptor) failUnreadable(event devtools.Event) {
	var paused struct{ RequestID fetch.RequestID }
	if event.Decode(&paused) == nil {
		i.conn.Send(i.ctx, "Fetch.failRequest", fetch.NewFailRequestArgs(paused.RequestID, "Failed"))
	}
}
