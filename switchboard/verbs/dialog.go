package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "dialog", Group: Acting, Effect: Destroys, Tab: sessions.Reading,
		Short: "Print the open dialog, or answer it",
		Long:  "Print the alert, confirm or prompt that is open in the tab, whenever it opened. Or accept it, with TEXT for a prompt, or dismiss it.",
		Example: `  bp dialog
  bp dialog accept 'Ann Lee'
  bp dialog dismiss`,
		New: func() Args { return &dialog{} },
	})
}

type dialog struct {
	Answer string  `arg:"[accept|dismiss]" enum:"accept dismiss"`
	Text   *string `arg:"[TEXT]"`
	QuietFlag
}

func (a *dialog) answer() page.Answer { return page.Answer{Accept: a.Answer == "accept", Text: a.Text} }

func (a *dialog) tabUse() sessions.Use { return useToAnswer(a.answer()) }

func (a *dialog) Check(*Client) error {
	if a.Text != nil && !a.answer().Accept {
		return fault.Usage.Errorf("only accept takes a text")
	}
	return nil
}

func (a *dialog) Run(ctx context.Context, c *Call) error {
	if a.Answer != "" {
		return c.answerDialog(ctx, a.answer(), a.QuietFlag)
	}
	open, err := c.Tab.OpenDialog(ctx)
	switch {
	case err != nil:
	case open == nil:
		c.Reportf("no dialog is open")
		c.Result(nil, "")
	default:
		c.Result(map[string]string{"kind": open.Kind, "message": open.Message}, open.String())
	}
	return err
}

// useToAnswer counts accepting as acting, so that a session with no tab cannot agree to something in a person's.
func useToAnswer(answer page.Answer) sessions.Use {
	if answer.Accept {
		return sessions.Acting
	}
	return sessions.Reading
}

func (c *Call) answerDialog(ctx context.Context, answer page.Answer, flag QuietFlag) error {
	c.beginAction(ctx)
	outcome, err := c.Tab.Dismiss(ctx, answer)
	return c.conclude(ctx, outcome, err, flag)
}
