package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "fill", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Set a field, select, checkbox or editor",
		Long: `Set any control, and check that it holds the value: text, a date, a rich or code editor, the boxes of a code, a slider, a drop-down list (by label) or a checkbox (true or false).
A VALUE of - is read from standard input, which keeps a password out of the process list.
` + targetHelp,
		Example: `  bp fill e3 'blue widgets' --submit
  bp fill '#country' Norway
  cat password.txt | bp fill '#password' -
  bp fill e7 -- -12.5`,
		Tools: []Tool{{
			Name: "type_text", Args: "ref|selector=target! text=value! submit keys accept",
			Description: `Set a whole value: text, editor, date, slider, drop-down list (option label) or checkbox ("true", "false"). Never a password.`,
		}},
		New: func() Args { return &fill{} },
	})
}

type fill struct {
	Target string `arg:"TARGET"`
	Value  string `arg:"VALUE" stdin:"true"`
	Submit bool   `flag:"submit" help:"press Enter afterwards" hint:"press Enter"`
	Keys   bool   `flag:"keys" help:"type key by key, for pages that watch the keys" hint:"key by key"`
	ActionFlags
}

func (a *fill) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Fill{Target: a.Target, Value: a.Value, Submit: a.Submit, Keys: a.Keys}, a.ActionFlags)
}
