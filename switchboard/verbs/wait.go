package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "wait", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Wait for a text, a URL, an element or a script",
		Long:  "Wait until every condition holds, across navigations, or fail at the deadline.",
		Example: `  bp wait --text 'Order placed'
  bp wait --idle
  bp wait --fn 'window.app?.ready'
  bp wait --url /dashboard --gone .spinner --timeout 1m`,
		Tools: []Tool{{
			Name: "wait_for", Args: "text url selector gone idle timeout",
			Description: "Wait until all the given conditions hold.",
		}, {
			// wait_for is marked as read-only, which a script need not be.
			Name: "evaluate", When: "until", Args: "until=fn! timeout",
		}},
		New: func() Args { return &wait{} },
	})
}

type wait struct {
	Text     string `flag:"text" help:"the page shows this text, in any case"`
	URL      string `flag:"url" help:"the URL holds this text, or matches it whole if it has a *" hint:"a part of it"`
	Selector string `flag:"selector" help:"this TARGET is visible"`
	Gone     string `flag:"gone" help:"this TARGET, or text, is no longer visible" hint:"text, ref or selector that must vanish"`
	Idle     bool   `flag:"idle" help:"no request has been under way for half a second" hint:"the network is"`
	Fn       string `flag:"fn" help:"this JavaScript gives a true value" hint:"wait until this script is true"`
	ActionFlags
}

// tabUse keeps a script, which can do anything, out of a tab that may be a person's.
func (a *wait) tabUse() sessions.Use {
	if a.Fn != "" {
		return sessions.Acting
	}
	return sessions.Reading
}

func (a *wait) action() page.Wait {
	return page.Wait{Text: a.Text, URL: a.URL, Selector: a.Selector, Gone: a.Gone, Script: a.Fn}
}

func (a *wait) Check(*Client) error {
	if a.action() == (page.Wait{}) && !a.Idle {
		return fault.Advise(fault.Usage.Errorf("there is nothing to wait for"), "give a condition, such as %s or %s", fault.Retry("text", ""), fault.Retry("url", ""))
	}
	return nil
}

func (a *wait) Run(ctx context.Context, c *Call) error {
	if a.Idle {
		return c.waitIdle(ctx, a.action(), a.ActionFlags)
	}
	return c.Act(ctx, a.action(), a.ActionFlags)
}
