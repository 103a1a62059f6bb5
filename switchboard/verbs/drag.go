package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "drag", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short:   "Drag one element onto another, or by a distance",
		Long:    "Drag one element onto another with the mouse. FROM and TO are targets or points, as for click.",
		Example: "  bp drag e12 '#done'\n  bp drag e7 --by 120,0",
		Tools:   []Tool{{Name: "mouse", When: "action=drag", Args: "ref|selector=from! to by accept", Description: "Drag to an element, or by a distance."}},
		New:     func() Args { return &drag{} },
	})
}

type drag struct {
	From string `arg:"FROM"`
	To   string `arg:"[TO]" hint:"ref or selector"`
	By   string `flag:"by" help:"drag by DX,DY CSS pixels, in place of TO" hint:"dx,dy"`
	ActionFlags
}

func (a *drag) action() page.Drag { return page.Drag{From: a.From, To: a.To, By: a.By} }

func (a *drag) Check(*Client) error { return a.action().Check() }

func (a *drag) Run(ctx context.Context, c *Call) error { return c.Act(ctx, a.action(), a.ActionFlags) }
