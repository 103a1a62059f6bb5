package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "type", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Type where the focus is, and keep what is there",
		Long:  "Type a text key by key where the focus is. With --in, the caret starts after the text that the field has. A TEXT of - is read from standard input.",
		Example: `  bp type 'hello @ann'
  bp type ' and more' --in e3`,
		Tools: []Tool{{
			Name: "type_text", When: "how=type", Args: "ref|selector=in text! accept",
			Description: "With how, add text at the focus or in the element.",
		}},
		New: func() Args { return &typeText{} },
	})
}

type typeText struct {
	Text string `arg:"TEXT" stdin:"true"`
	In   string `flag:"in" help:"focus this TARGET first"`
	ActionFlags
}

func (a *typeText) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Type{Text: a.Text, Target: a.In}, a.ActionFlags)
}
