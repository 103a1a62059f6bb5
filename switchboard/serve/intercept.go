package serve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/fetch"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

const (
	requestPaused = "Fetch.requestPaused"
	authRequired  = "Fetch.authRequired"
	// refreshPatience is how long a frozen tab may keep a command waiting.
	refreshPatience = 2 * time.Second
)

// patternsOf says which requests must wait for the switchboard. A proxy may challenge any.
func patternsOf(p *config.Profile) (patterns []string) {
	if p.ProxyUser != nil {
		return []string{"*"}
	}
	for _, origin := range slices.Sorted(maps.Keys(p.Headers)) {
		patterns = append(patterns, origin+"/*", strings.Replace(origin, "://", "://*@", 1)+"/*")
	}
	return patterns
}

// scopeOf changes when a hold has to be made anew.
func scopeOf(p *config.Profile) string {
	return fmt.Sprint(whereabouts(p), patternsOf(p))
}

// intercept pauses requests on a connection to the browser as a whole. That
// covers every tab, frame and worker from its first request, with no attaching.
func intercept(ctx context.Context, browser *switchboard.Browser, rules func() *config.Profile) (*devtools.Conn, error) {
	conn, err := browser.Dial(ctx, browser.Info.WebSocketURL)
	if err != nil {
		return nil, err
	}
	args := fetch.NewEnableArgs().SetHandleAuthRequests(browser.Profile.ProxyUser != nil)
	for _, pattern := range patternsOf(browser.Profile) {
		args.Patterns = append(args.Patterns, fetch.RequestPattern{URLPattern: &pattern})
	}
	go (&interceptor{conn: conn, rules: rules}).serve(conn.Listen(requestPaused, authRequired))
	if err = conn.Call(ctx, "Fetch.enable", args, nil); err == nil {
		err = refreshLoaders(ctx, browser)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// refreshLoaders brings in the pages that were loaded before. They keep their
// old route to the network until Fetch is switched on for the page itself.
func refreshLoaders(ctx context.Context, browser *switchboard.Browser) error {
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
				_ = conn.Call(ctx, "Fetch.enable", map[string]any{"patterns": []map[string]string{{"urlPattern": "bp:none"}}}, nil)
			}
		})
	}
	refreshes.Wait()
	return cmp.Or(err, ctx.Err())
}

type interceptor struct {
	conn  *devtools.Conn
	rules func() *config.Profile
	// answered has the latest requests that were given credentials, which a second challenge shows to be wrong.
	answered []string
}

type pausedRequest struct {
	RequestID string `json:"requestId"`
	Request   struct {
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	Challenge struct {
		Source string `json:"source"`
		Origin string `json:"origin"`
	} `json:"authChallenge"`
}

func (i *interceptor) serve(events *devtools.Events) {
	ctx := context.Background() // it lasts as long as the connection
	for {
		event, err := events.Next(ctx)
		if err != nil {
			return
		}
		var paused pausedRequest
		_ = event.Decode(&paused) // whatever else is unreadable, the request must go on
		id := fetch.RequestID(paused.RequestID)
		if event.Method == authRequired {
			i.conn.Send(ctx, "Fetch.continueWithAuth", fetch.NewContinueWithAuthArgs(id, i.credentials(paused)))
		} else {
			headers := withHeaders(paused.Request.Headers, i.rules().Headers[originOf(paused.Request.URL)])
			i.conn.Send(ctx, "Fetch.continueRequest", fetch.NewContinueRequestArgs(id).SetHeaders(headers))
		}
	}
}

// withHeaders returns a request's headers with the extra ones in, or nil to leave them alone.
func withHeaders(own, extra map[string]string) (headers []fetch.HeaderEntry) {
	if len(extra) == 0 {
		return nil
	}
	for name, value := range extra {
		headers = append(headers, fetch.HeaderEntry{Name: name, Value: value})
	}
	for name, value := range own {
		if !slices.ContainsFunc(headers[:len(extra)], func(h fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) }) {
			headers = append(headers, fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return headers
}

// credentials go to the profile's proxy, and to no site or other proxy that asks.
func (i *interceptor) credentials(paused pausedRequest) fetch.AuthChallengeResponse {
	const remembered = 256
	p := i.rules()
	if p.ProxyUser == nil || paused.Challenge.Source != "Proxy" || originOf(paused.Challenge.Origin) != originOf(p.Launch.Proxy) {
		return fetch.AuthChallengeResponse{Response: "Default"}
	}
	if slices.Contains(i.answered, paused.RequestID) {
		return fetch.AuthChallengeResponse{Response: "CancelAuth"}
	}
	i.answered = append(i.answered[max(0, len(i.answered)-remembered):], paused.RequestID)
	password, _ := p.ProxyUser.Password()
	return fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: new(p.ProxyUser.Username()), Password: &password}
}

// originOf reads only as far as the host, since browsers send paths that Go would not parse.
func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	parsed, err := url.Parse(scheme + "://" + authority)
	if err != nil {
		return ""
	}
	return devtools.Origin(parsed)
}
