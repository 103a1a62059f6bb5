package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "back", Group: Navigating, Effect: Acts, Tab: sessions.Acting,
		Short: "Go back one page, and wait for it", Example: "  bp back",
		Tools: []Tool{{Name: "navigate", When: "go=back", Args: "accept timeout"}},
		New:   func() Args { return &travel[page.Back]{} },
	})
	register(&Verb{
		Name: "forward", Group: Navigating, Effect: Acts, Tab: sessions.Acting,
		Short: "Go forward one page, and wait for it", Example: "  bp forward",
		Tools: []Tool{{Name: "navigate", When: "go=forward", Args: "accept timeout"}},
		New:   func() Args { return &travel[page.Forward]{} },
	})
	register(&Verb{
		Name: "reload", Group: Navigating, Effect: Acts, Tab: sessions.Acting,
		Short: "Load the page again, and wait for it", Example: "  bp reload",
		Tools: []Tool{{Name: "navigate", When: "go=reload", Args: "accept timeout"}},
		New:   func() Args { return &travel[page.Reload]{} },
	})
}

// travel is a step in the tab's history.
type travel[Step page.Action] struct{ ActionFlags }

func (a *travel[Step]) Run(ctx context.Context, c *Call) error {
	var step Step
	return c.Act(ctx, step, a.ActionFlags)
}
