package monitor

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"bp/devtools"
	"bp/devtools/intercept"
	"bp/internal/fault"
)

// WithPassword runs open while the HTTP password prompts of an address's origin are answered.
// Another origin gets no password, even by a redirect. The browser remembers one that works until it stops.
func (m *Monitor) WithPassword(ctx context.Context, address, user, password string, open func() error) error {
	origin := devtools.OriginOf(address)
	if origin == "" {
		return fault.Usage.Errorf("only an http or https address can be given a password")
	}
	var refused atomic.Bool
	rule := intercept.Start(ctx, m.tab.Conn, intercept.Rule{
		Patterns: intercept.Everything(),
		OnAuth: func(_ context.Context, challenge *intercept.Challenge) intercept.AuthAnswer {
			asking := devtools.OriginOf(challenge.AuthChallenge.Origin)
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
