package verbs

import (
	"cmp"
	"context"
)

func init() {
	register(&Verb{
		Name: "close-tab", Group: Tabs, Effect: Destroys,
		Short:   "Close tabs, and wait until they are gone",
		Long:    "Close tabs, and wait until they are gone. Closing the last one leaves the browser running.",
		Example: "  bp close-tab 7F3A 09C2",
		Tools:   []Tool{{Name: "tabs", When: "action=close", Args: "tab"}},
		New:     func() Args { return &closeTab{} },
	})
}

type closeTab struct {
	Tabs []string `arg:"TAB..."`
	// Tab is an agent's way to name one. If it names none, its current tab is meant.
	Tab string `param:"tab"`
}

// closedData is the result of a verb that closes tabs, as JSON.
type closedData struct {
	Closed []string `json:"closed"`
}

func (a *closeTab) Run(ctx context.Context, c *Call) error {
	if len(a.Tabs) == 0 {
		a.Tabs = []string{cmp.Or(a.Tab, c.Session.CurrentTab())}
	}
	found, err := c.findTabs(ctx, a.Tabs...)
	if err != nil {
		return err
	}
	var ids []string
	for _, tab := range found {
		ids = append(ids, tab.ID)
	}
	if err := c.Browser.CloseNamedTabs(ctx, ids...); err != nil {
		return err
	}
	for _, id := range ids {
		if c.Policy != nil {
			c.Reportf("closed tab %.8s", id)
		}
	}
	c.Result(closedData{a.Tabs}, "")
	return nil
}
