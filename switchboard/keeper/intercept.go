package keeper

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"bp/devtools"
	"bp/devtools/intercept"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard"
	"bp/switchboard/config"
)

// refreshPatience is how long a frozen tab may keep a command waiting.
const refreshPatience = 2 * time.Second

// interception adds the profile's headers and proxy credentials to requests. No browser flag covers those.
type interception struct {
	mu       sync.Mutex
	session  *devtools.Conn
	patterns []intercept.Pattern
}

// patternsOf says which requests must wait for the keeper. A proxy may challenge any.
func patternsOf(p *config.Profile) (patterns []intercept.Pattern) {
	if p.ProxyUser != nil && len(p.Launch.Allow) == 0 { // with "allow", the keeper itself speaks to the proxy
		return intercept.Everything()
	}
	for _, origin := range slices.Sorted(maps.Keys(p.Headers)) {
		patterns = append(patterns, intercept.Pattern{URL: origin + "/*"}, intercept.Pattern{URL: strings.Replace(origin, "://", "://*@", 1) + "/*"})
	}
	return patterns
}

// needsInterceptionUpdate reports whether the config has changed, or a remote browser that was in use has been lost.
func (k *Keeper) needsInterceptionUpdate(p *config.Profile) bool {
	conn := k.shared.open()
	if conn == nil {
		return switchboard.NeedsInterception(p) && k.shared.current.Load() != nil && p.URL == nil && p.IdleStop == 0
	}
	if !conn.interception.mu.TryLock() {
		return false
	}
	defer conn.interception.mu.Unlock()
	return !slices.Equal(conn.interception.patterns, patternsOf(p))
}

// ensureInterception returns once the profile's headers and credentials are in force. It connects only if there are any.
func (k *Keeper) ensureInterception(ctx context.Context) (err error) {
	_, p := k.settings.latest()
	conn := k.shared.open()
	if switchboard.NeedsInterception(p) {
		if p.IsSocketOnly() {
			return fault.Usage.Errorf(`profile %q: "headers" cannot be applied through a ws(s) url, where each connection may get a browser of its own; remove them, or use an http(s) url`, p.Name)
		}
		conn, err = k.connect(ctx)
	}
	if conn == nil {
		return err
	}
	return k.applyInterception(ctx, conn)
}

// applyInterception pauses requests on a session with the browser as a whole.
// That covers every tab, frame and worker from its first request, with no attaching.
func (k *Keeper) applyInterception(ctx context.Context, conn *connection) error {
	i := &conn.interception
	i.mu.Lock()
	defer i.mu.Unlock()
	_, p := k.settings.latest()
	patterns := patternsOf(p)
	if slices.Equal(i.patterns, patterns) {
		return nil
	}
	var session *devtools.Conn
	if len(patterns) > 0 {
		ctx, cancel := context.WithTimeout(ctx, devtools.StepTimeout+launcher.ProbeTimeout)
		defer cancel()
		var err error
		if session, err = k.intercept(ctx, conn.endpoint, p); err != nil {
			return fmt.Errorf("cannot apply the headers or proxy credentials of %q: %w", p.Name, err)
		}
	}
	if i.session != nil { // only now, so that no request slips between the two
		i.session.Close()
	}
	i.session, i.patterns = session, patterns
	return nil
}

func (k *Keeper) intercept(ctx context.Context, browser *devtools.Endpoint, p *config.Profile) (*devtools.Conn, error) {
	session, err := browser.DialBrowser(ctx)
	if err != nil {
		return nil, err
	}
	rule := intercept.Rule{Patterns: patternsOf(p), OnRequest: k.addHeaders}
	if p.ProxyUser != nil {
		rule.OnAuth = k.answerProxy
	}
	if _, err = intercept.Add(ctx, session, rule); err == nil {
		err = refreshLoaders(ctx, browser)
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// addHeaders reads the profile as each request finds it, so that an edit holds at once.
func (k *Keeper) addHeaders(_ context.Context, r *intercept.Request) intercept.Verdict {
	_, p := k.settings.latest()
	if headers := p.Headers[devtools.OriginOf(r.Request.URL)]; len(headers) > 0 && !bytes.Contains(r.Request.Headers, []byte(`"`+devtools.VisitorHeader+`":`)) {
		return intercept.ContinueWithHeaders(headers)
	}
	return intercept.Continue()
}

// answerProxy gives credentials to the profile's proxy, and to no site or other proxy that asks.
func (k *Keeper) answerProxy(_ context.Context, c *intercept.Challenge) intercept.AuthAnswer {
	_, p := k.settings.latest()
	switch {
	case p.ProxyUser == nil || !c.FromProxy() || devtools.OriginOf(c.AuthChallenge.Origin) != devtools.OriginOf(p.Launch.Proxy):
		return intercept.LeaveAuth()
	case c.Repeated:
		return intercept.CancelAuth()
	}
	password, _ := p.ProxyUser.Password()
	return intercept.Credentials(p.ProxyUser.Username(), password)
}

// refreshLoaders brings in the pages that were loaded before. They keep their
// old route to the network until interception is switched on for the page itself.
func refreshLoaders(ctx context.Context, browser *devtools.Endpoint) error {
	targets, err := browser.Targets(ctx)
	var refreshes sync.WaitGroup
	for _, target := range targets {
		if !slices.Contains([]string{"page", "iframe", "service_worker", "shared_worker"}, target.Type) {
			continue
		}
		refreshes.Go(func() {
			if conn, err := browser.DialTarget(ctx, target.ID); err == nil { // else it has closed
				defer conn.Close()
				ctx, cancel := context.WithTimeout(ctx, refreshPatience)
				defer cancel()
				_, _ = intercept.Add(ctx, conn, intercept.Rule{Patterns: []intercept.Pattern{{URL: "bp:none"}}})
			}
		})
	}
	refreshes.Wait()
	return cmp.Or(err, ctx.Err())
}
