package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "press", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Press a key where the focus is",
		Long:  "Press a key where the focus is: a character, or a name such as Enter, Tab, Escape, ArrowDown or F2, after any of Control+, Shift+, Alt+ and Meta+.",
		Example: `  bp press Enter
  bp press Control+a --in e3`,
		Tools: []Tool{{
			Name: "press_key", Args: "key! ref|selector=in accept",
			Description: "Press a key, such as Enter or Control+a, at the focus or in an element.",
		}},
		New: func() Args { return &press{} },
	})
}

type press struct {
	Key string `arg:"KEY"`
	In  string `flag:"in" help:"focus this TARGET first"`
	ActionFlags
}

func (a *press) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Press{Key: a.Key, Target: a.In}, a.ActionFlags)
}
