package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "dismiss", Group: Acting, Effect: Destroys, Tab: sessions.Reading,
		Short:   "Cancel a dialog that opened between commands",
		Long:    "Cancel an alert, confirm or prompt that opened between commands, and keep the page as it is. It is short for `bp dialog dismiss`.",
		Example: "  bp dismiss",
		Tools: []Tool{{
			Name: "dialog", Args: "accept prompt_text",
			Description: "Dismiss or accept a dialog that blocks the tab.",
		}},
		New: func() Args { return &dismiss{} },
	})
}

type dismiss struct {
	Accept     bool    `param:"accept"`
	PromptText *string `param:"prompt_text"`
	QuietFlag
}

func (a *dismiss) answer() page.Answer { return page.Answer{Accept: a.Accept, Text: a.PromptText} }

func (a *dismiss) tabUse() sessions.Use { return useToAnswer(a.answer()) }

func (a *dismiss) Run(ctx context.Context, c *Call) error {
	return c.answerDialog(ctx, a.answer(), a.QuietFlag)
}
