package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "drag", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short:   "Drag one element onto another",
		Long:    "Drag one element onto another with the mouse. FROM and TO are targets, as for click.",
		Example: "  bp drag e12 '#done'",
		Tools:   []Tool{{Name: "mouse", When: "action=drag", Args: "ref|selector=from! to! accept", Description: "Drag an element to another."}},
		New:     func() Args { return &drag{} },
	})
}

type drag struct {
	From string `arg:"FROM"`
	To   string `arg:"TO" hint:"ref or selector"`
	ActionFlags
}

func (a *drag) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Drag{From: a.From, To: a.To}, a.ActionFlags)
}
