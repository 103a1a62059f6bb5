package verbs

import (
	"context"
)

func init() {
	register(&Verb{
		Name: "close", Group: Tabs, Effect: Destroys,
		Short:   "End the session, and close the tabs that it made",
		Long:    "End the session, and close the tabs that it made. A tab that it only picked, or that another session has taken since, stays open, and so does the browser.",
		Example: "  bp close --session research",
		New:     func() Args { return &closeSession{} },
	})
}

type closeSession struct{}

func (*closeSession) Run(ctx context.Context, c *Call) error {
	closed, err := c.Session.Close(ctx, func(ids []string) error { return c.Browser.CloseNamedTabs(ctx, ids...) })
	if err != nil {
		return err
	}
	c.sessionEnded = true
	c.Reportf("ended %s, and closed %d tab(s)", c.Session, len(closed))
	c.Result(closedData{closed}, "")
	return nil
}
