package verbs

import (
	"context"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/secrets"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "open-tab", Group: Tabs, Effect: Acts, Launches: true,
		Short: "Open a new tab in front, and print its id",
		Long:  "Open a new tab in front, make it the current tab and print its id. It starts the browser if need be, and does not wait for the page.",
		Example: `  bp open-tab example.com
  bp open-tab -p work 'localhost:3000/?q=a b'`,
		Tools: []Tool{{Name: "tabs", When: "action=open", Args: "url"}},
		New:   func() Args { return &openTab{} },
	})
}

type openTab struct {
	URL string `arg:"URL"`
}

// tabData is the result of a verb that opens or picks a tab, as JSON.
type tabData struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

func (a *openTab) Check(c *Client) (err error) {
	if a.URL == "" && c.Agent != nil {
		a.URL = devtools.BlankPage
	}
	a.URL, err = c.Address(a.URL)
	return err
}

func (a *openTab) Run(ctx context.Context, c *Call) error {
	if err := c.sites().Vet(a.URL); err != nil {
		return err
	}
	if c.Policy != nil {
		return a.runForAgent(ctx, c)
	}
	tab, err := c.openAndTake(ctx, a.URL)
	if err == nil {
		c.Result(tabData{tab.ID, secrets.URL(tab.URL)}, tab.ID)
	}
	return err
}

// runForAgent starts blank, so that the guard stands before the first request.
func (a *openTab) runForAgent(ctx context.Context, c *Call) error {
	tab, err := c.openAndTake(ctx, devtools.BlankPage)
	if err != nil {
		return err
	}
	c.Reportf("opened tab %.8s, which is now yours", tab.ID)
	if err := c.enterTab(ctx, sessions.Acting); err != nil || a.URL == devtools.BlankPage {
		return err
	}
	return c.Act(ctx, page.Open{URL: a.URL}, ActionFlags{})
}

// staysOutOfSight is true for an agent in a browser that a person may be looking at.
func (c *Call) staysOutOfSight() bool { return c.Policy != nil && c.Browser.IsOnDesktop() }

func (c *Call) newTab(ctx context.Context, address string) (tab devtools.Target, err error) {
	if !c.staysOutOfSight() {
		return c.Browser.OpenTab(ctx, address)
	}
	tab.ID, err = c.Browser.OpenBackgroundTab(ctx)
	return tab, err
}

func (c *Call) openAndTake(ctx context.Context, address string) (devtools.Target, error) {
	tab, err := c.newTab(ctx, address)
	if err != nil {
		return tab, err
	}
	if err := c.Session.Made(tab.ID, c.Policy == nil); err != nil {
		return tab, err
	}
	return tab, c.Session.Take(ctx, tab.ID, c.notify)
}
