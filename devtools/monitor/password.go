package monitor

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"

	"bp/devtools"
	"bp/devtools/intercept"
	"bp/internal/fault"
)

// WithPassword runs open while the HTTP password prompts of an address's origin are answered.
// Another origin gets no password, even by a redirect. The browser remembers one that works until it stops.
func (m *Monitor) WithPassword(ctx context.Context, address, user, password string, open func() error) error {
	origin := originOf(address)
	if origin == "" {
		return fault.Usage.Errorf("only an http or https address can be given a password")
	}
	var refused atomic.Bool
	rule := intercept.Start(ctx, m.tab.Conn, intercept.Rule{
		Patterns: intercept.Everything(),
		OnAuth: func(_ context.Context, challenge *intercept.Challenge) intercept.AuthAnswer {
			asking := originOf(challenge.AuthChallenge.Origin)
			switch {
			case challenge.FromProxy() || asking != origin && asking != strings.Replace(origin, "http:", "https:", 1):
				return intercept.LeaveAuth()
			case challenge.Repeated:
				if challenge.ResourceType == "Document" {
					refused.Store(true)
				}
				return intercept.CancelAuth()
			default:
				return intercept.Credentials(user, password)
			}
		},
	})
	defer rule.Remove()
	if err := open(); !refused.Load() {
		return err
	}
	return fmt.Errorf("%s refused the password of user %q; check both", origin, user)
}

// originOf reads only as far as the host, since browsers take paths that Go would not parse.
func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return ""
	}
	return devtools.Origin(parsed)
}
