package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

const pointHelp = " It may also be a point X,Y, in CSS pixels from the window's top left."

func init() {
	register(&Verb{
		Name: "click", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Click with the mouse",
		Long:  "Click with the mouse, and wait for any navigation that follows. A target that is covered, disabled, gone or ambiguous fails, and nothing is clicked.\n" + targetHelp + pointHelp,
		Example: `  bp click e12
  bp click '#delete' --accept
  bp click 320,240 --modifiers Shift`,
		Tools: []Tool{{
			Name: "click", Args: "ref|selector=target! double right modifiers accept prompt_text timeout",
			Description: "Click. Name an element by ref (e12), or by selector: CSS with one match, button \"Save\", or a point x,y. Actions wait for page loads, and reply with the changes so far. " +
				"They dismiss a confirm or prompt, unless accept is true.",
		}},
		New: func() Args { return &click{} },
	})
}

type click struct {
	Target    string `arg:"TARGET"`
	Double    bool   `flag:"double" help:"click twice"`
	Right     bool   `flag:"right" help:"use the right button"`
	Modifiers string `flag:"modifiers" help:"hold these keys, as in Control,Shift" hint:"Control,Shift"`
	ActionFlags
}

func (a *click) Check(*Client) error {
	if a.Double && a.Right {
		return fault.Usage.Errorf("a click is double or right, not both")
	}
	return nil
}

func (a *click) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Click{Target: a.Target, Double: a.Double, Right: a.Right, Modifiers: a.Modifiers}, a.ActionFlags)
}
