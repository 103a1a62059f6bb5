package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/network"

	"bp/devtools"
	"bp/devtools/intercept"
)

// confirmLimit is how long a new guard waits for its tab to confirm it. A page
// that a dialog blocks confirms nothing, although the browser applies the rule at once.
const confirmLimit = 250 * time.Millisecond

// NavigationGuard stops a tab's redirects, links and scripts before their request for a
// forbidden page is sent. The browser itself keeps them off files and its own pages.
type NavigationGuard struct {
	tab         string
	addresses   *Addresses
	authorities []string
	conns       []*devtools.Conn

	mu      sync.Mutex
	refusal error // the last one for the tab or a pop-up, as opposed to a frame
	failure error // the browser's refusal of the guard itself
}

// Guard guards a tab and its pop-ups until Close.
func (a *Addresses) Guard(ctx context.Context, browser *devtools.Endpoint, tab string) (*NavigationGuard, error) {
	g, err := a.guardTab(ctx, browser, tab)
	if err != nil {
		return nil, err
	}
	if err := g.guardPopups(ctx, browser); err != nil {
		g.Close()
		return nil, unguarded(err)
	}
	return g, nil
}

func (a *Addresses) guardTab(ctx context.Context, browser *devtools.Endpoint, tab string) (*NavigationGuard, error) {
	conn, err := browser.DialTarget(ctx, tab)
	if err != nil {
		return nil, err
	}
	g := &NavigationGuard{tab: tab, addresses: a, authorities: a.suspectAuthorities(), conns: []*devtools.Conn{conn}}
	rule := intercept.Start(context.WithoutCancel(ctx), conn, intercept.Rule{Patterns: g.patterns(), OnRequest: g.judgeOwnRequest})
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		err := rule.Wait()
		g.mu.Lock()
		defer g.mu.Unlock()
		g.failure = err
	}()
	select {
	case <-answered:
	case <-time.After(confirmLimit):
		// Calls are taken in order, and this reply does not wait for the page.
		err = conn.Call(ctx, "Target.getTargetInfo", nil, nil)
	}
	if err = errors.Join(err, g.failed()); err != nil {
		g.Close()
		return nil, unguarded(err)
	}
	return g, nil
}

func unguarded(cause error) error {
	return fmt.Errorf("nothing was done, since bp cannot keep this tab off forbidden addresses: %w", cause)
}

func (g *NavigationGuard) patterns() (patterns []intercept.Pattern) {
	for _, authority := range g.authorities {
		patterns = append(patterns, intercept.Pattern{URL: "*://" + authority + "/*", Type: network.ResourceTypeDocument})
	}
	return patterns
}

func (g *NavigationGuard) judgeOwnRequest(_ context.Context, request *intercept.Request) intercept.Verdict {
	refusal := g.addresses.Vet(request.Request.URL)
	if refusal == nil {
		return intercept.Continue()
	}
	if string(request.FrameID) == g.tab {
		g.refuse(refusal)
	}
	return stop()
}

// stop aborts a request. Any other reason would put an error page in the place of the one that is there.
func stop() intercept.Verdict { return intercept.Fail(network.ErrorReasonAborted) }

func (g *NavigationGuard) refuse(refusal error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refusal = refusal
}

func (g *NavigationGuard) failed() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failure
}

// TakeRefusal says why the tab was stopped since it was last asked, if it was. A nil guard has stopped nothing.
func (g *NavigationGuard) TakeRefusal() (refusal error) {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	refusal, g.refusal = g.refusal, nil
	return refusal
}

// IsCurrent reports whether the guard still stands, and for the config as it is now. A nil guard does not.
func (g *NavigationGuard) IsCurrent() bool {
	return g != nil && !g.HasEnded() && g.failed() == nil && slices.Equal(g.authorities, g.addresses.suspectAuthorities())
}

// HasEnded reports whether the tab, or the connection to its browser, has gone.
func (g *NavigationGuard) HasEnded() bool {
	return slices.ContainsFunc(g.conns, func(conn *devtools.Conn) bool {
		select {
		case <-conn.Done():
			return true
		default:
			return false
		}
	})
}

// Close ends the guard. It does nothing on nil.
func (g *NavigationGuard) Close() {
	if g == nil {
		return
	}
	for _, conn := range g.conns {
		conn.Close()
	}
}

// GuardNewTabs guards each background tab that is opened under the context that it
// returns, until that tab closes. The function says why one of them was stopped.
func (a *Addresses) GuardNewTabs(ctx context.Context) (guarded context.Context, refusal func() error) {
	var mu sync.Mutex
	var guards []*NavigationGuard
	guarded = devtools.WithTabSetup(ctx, func(ctx context.Context, browser *devtools.Endpoint, tab string) error {
		guard, err := a.guardTab(ctx, browser, tab)
		mu.Lock()
		defer mu.Unlock()
		guards = append(guards, guard)
		return err
	})
	return guarded, func() (err error) {
		mu.Lock()
		defer mu.Unlock()
		for _, guard := range guards {
			err = errors.Join(err, guard.TakeRefusal())
		}
		return err
	}
}
