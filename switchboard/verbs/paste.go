package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "paste", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Paste where the focus is, and keep what is there",
		Long:  "Paste a text where the focus is. The page gets a paste event, and a person's clipboard is left alone. A TEXT of - is read from standard input.",
		Example: `  bp paste 123456 --in e3
  cat notes.md | bp paste -`,
		Tools: []Tool{{
			Name: "type_text", When: "how=paste", Args: "ref|selector=in text! accept",
		}},
		New: func() Args { return &pasteText{} },
	})
}

type pasteText struct {
	Text string `arg:"TEXT" stdin:"true"`
	In   string `flag:"in" help:"focus this TARGET first"`
	ActionFlags
}

func (a *pasteText) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Paste{Text: a.Text, Target: a.In}, a.ActionFlags)
}
