package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "hover", Group: Acting, Effect: Acts, Tab: sessions.Acting,
		Short:   "Rest the mouse on an element",
		Long:    "Rest the mouse on an element, as for a menu or a tooltip.\n" + targetHelp + pointHelp,
		Example: "  bp hover e12",
		Tools:   []Tool{{Name: "mouse", When: "action=hover", Args: "ref|selector=target! accept", Description: "Hover."}},
		New:     func() Args { return &hover{} },
	})
}

type hover struct {
	Target string `arg:"TARGET"`
	ActionFlags
}

func (a *hover) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Hover{Target: a.Target}, a.ActionFlags)
}
