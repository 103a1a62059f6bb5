package verbs

import (
	"context"
	"slices"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "scroll", Group: Acting, Effect: Acts, Tab: sessions.Acting,
		Short: "Scroll to an element, or by a screen",
		Long:  "Bring an element into view, or scroll up, down, left or right by a screen, or to the top or bottom.\n" + targetHelp,
		Example: `  bp scroll down
  bp scroll bottom --in '#messages'
  bp scroll e12`,
		Tools: []Tool{{
			Name: "mouse", When: "action=scroll", Args: "ref|selector=in direction accept",
			Description: "Scroll to an element, or its pane or the page in a direction.",
		}},
		New: func() Args { return &scroll{} },
	})
}

type scroll struct {
	// Where is the command line's one argument, which Check turns into a Direction or a Target.
	Where     string `arg:"TARGET|up|down"`
	Target    string `flag:"in" help:"scroll the pane that holds this TARGET"`
	Direction string `param:"direction" enum:"up down left right top bottom"`
	ActionFlags
}

func (a *scroll) Check(*Client) error {
	switch {
	case slices.Contains(page.Directions(), a.Where):
		a.Direction = a.Where
	case a.Where != "" && a.Target != "":
		return fault.Usage.Errorf("--in goes with a direction, such as down")
	case a.Where != "":
		a.Target = a.Where
	case a.Direction == "" && a.Target == "":
		return fault.Usage.Errorf("give a direction, or an element to scroll to")
	}
	return nil
}

func (a *scroll) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Scroll{Direction: a.Direction, Target: a.Target}, a.ActionFlags)
}
