package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "click", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Click with the mouse",
		Long:  "Click with the mouse, and wait for any navigation that follows. A target that is covered, disabled, gone or ambiguous fails, and nothing is clicked.\n" + targetHelp,
		Example: `  bp click e12
  bp click '#delete' --accept`,
		Tools: []Tool{{
			Name: "click", Args: "ref|selector=target! double right accept prompt_text timeout",
			Description: "Click an element, named by ref (e12) or by a CSS selector with one match. An action waits for a page load, and replies with what has changed so far; use wait_for for what comes later. " +
				"A confirm or prompt that an action raises is dismissed, unless accept is true.",
		}},
		New: func() Args { return &click{} },
	})
}

type click struct {
	Target string `arg:"TARGET"`
	Double bool   `flag:"double" help:"click twice"`
	Right  bool   `flag:"right" help:"use the right button"`
	ActionFlags
}

func (a *click) Check(*Client) error {
	if a.Double && a.Right {
		return fault.Usage.Errorf("a click is double or right, not both")
	}
	return nil
}

func (a *click) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Click{Target: a.Target, Double: a.Double, Right: a.Right}, a.ActionFlags)
}
