package verbs

import (
	"context"
	"fmt"
	"strings"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "eval", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Run JavaScript in the page, and print the result",
		Long: `Run JavaScript in the page, as the DevTools console does, and await the result. A string is printed bare and anything else as JSON. An exception fails.
A JS of - is read from standard input.`,
		Example: `  bp eval document.title
  bp eval '(await fetch("/api/me")).json()'`,
		Tools: []Tool{{
			Name: "evaluate", Args: "script! accept timeout",
			Description: "Run JavaScript in the page, as the console does, and await the result.",
		}},
		New: func() Args { return &eval{} },
	})
}

type eval struct {
	Script string `arg:"JS" stdin:"true"`
	ActionFlags
}

func (a *eval) Run(ctx context.Context, c *Call) error {
	c.beginAction(ctx)
	outcome, err := c.Tab.Do(ctx, page.Eval{Script: a.Script}, a.answer())
	err = c.reportOutcome(ctx, &outcome, err)
	// Most scripts only read, so the page is not compared. The next action's report has what they changed.
	if outcome.Navigation != nil || c.endsBatch() {
		c.showChanges(ctx, outcome, err, a.QuietFlag)
	}
	if err != nil {
		return err
	}
	if outcome.Value == nil {
		c.Result(nil, "")
	} else {
		c.Result(outcome.Value, outcome.ValueText())
	}
	switch {
	case !c.step.WantsText:
	case c.Policy != nil:
		c.result.SetText(valueForAgent(outcome))
	case outcome.Value != nil && c.result.Text == "":
		c.result.Text = "\n" // the empty string is a line too
	}
	return nil
}

// maxAgentValue is the most of a script's result that an agent gets.
const maxAgentValue = 40_000

// valueForAgent never gives an empty or a huge text.
func valueForAgent(outcome page.Outcome) string {
	switch value := outcome.ValueText(); {
	case outcome.Value == nil:
		return "undefined"
	case value == "":
		return `""`
	case len(value) > maxAgentValue:
		return fmt.Sprintf("%s\n(cut at %d of %d bytes; have the script return less, or a slice at a time)",
			strings.ToValidUTF8(value[:maxAgentValue], ""), maxAgentValue, len(value))
	default:
		return value
	}
}
