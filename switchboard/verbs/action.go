package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/fault"
)

// QuietFlag is embedded by the arguments of a verb that reports how the page has changed.
type QuietFlag struct {
	Quiet bool `flag:"quiet" short:"q" help:"leave the page's content out of the report"`
}

func (QuietFlag) reportsChanges() {}

// ActionFlags is embedded by the arguments of a verb that calls Act. It gives the verb --accept and --quiet.
type ActionFlags struct {
	Accept     bool    `param:"accept"`
	PromptText *string `param:"prompt_text"`
	QuietFlag
}

func (f ActionFlags) answer() page.Answer { return page.Answer{Accept: f.Accept, Text: f.PromptText} }

// noText is what a bare --accept passes, and what the help shows.
const noText = "<text>"

// acceptFlag is --accept[=TEXT].
type acceptFlag struct{ *ActionFlags }

func (acceptFlag) String() string { return "" }
func (acceptFlag) Type() string   { return "" }

func (f acceptFlag) Set(text string) error {
	f.Accept = true
	if text != noText {
		f.PromptText = &text
	}
	return nil
}

func (f *ActionFlags) addAcceptFlag(flags *pflag.FlagSet) {
	flags.VarPF(acceptFlag{f}, "accept", "", "accept a confirm, prompt or leave-page dialog; the text answers a prompt").NoOptDefVal = noText
}

// actionData is the result of an action, as JSON.
type actionData struct {
	Place
	page.Outcome
}

// Act performs an action in the tab, and reports what it caused and how the page has changed.
func (c *Call) Act(ctx context.Context, action page.Action, flags ActionFlags) error {
	switch action.(type) {
	case page.Open, page.Back, page.Forward, page.Reload: // they leave the page, so there is nothing to compare
	default:
		c.lookBefore(ctx, flags.QuietFlag)
	}
	c.beginAction(ctx)
	outcome, err := c.Tab.Do(ctx, action, flags.answer())
	return c.conclude(ctx, outcome, err, flags.QuietFlag)
}

// conclude makes an outcome the verb's result.
func (c *Call) conclude(ctx context.Context, outcome page.Outcome, err error, flag QuietFlag) error {
	err = c.reportOutcome(ctx, &outcome, err)
	c.showChanges(ctx, outcome, err, flag)
	c.result.OpenText = outcome.OpenText
	c.Result(actionData{c.Place(), outcome}, "")
	return err
}

// reportOutcome tells what an action caused. It fails one that led an agent to a forbidden address.
func (c *Call) reportOutcome(ctx context.Context, outcome *page.Outcome, err error) error {
	c.addProblems(ctx, outcome)
	refusal := c.closeForbiddenTabs(ctx, outcome)
	if stopped := c.guard.TakeRefusal(); stopped != nil {
		refusal = fmt.Errorf("the tab stays where it was: %w", stopped)
	}
	c.Report(fault.Message{Text: outcome.String(), Advice: outcome.Advice})
	for _, popup := range outcome.NewTabs {
		_ = c.Session.Made(popup.ID, false) // the action has worked, and this keeper remembers the tab anyway
	}
	if len(outcome.NewTabs) > 0 {
		c.Report(fault.Message{Text: "you stay in your tab"}.Advise("%s moves you", fault.Run("activate-tab", "TAB")))
	}
	return cmp.Or(refusal, err)
}

// closeForbiddenTabs deals with an agent's pop-ups at addresses that cause no request, and so pass the guard.
func (c *Call) closeForbiddenTabs(ctx context.Context, outcome *page.Outcome) (refusal error) {
	if c.Policy == nil || len(outcome.NewTabs) == 0 {
		return nil
	}
	open, _ := c.Browser.Tabs(ctx) // without it, the address that was asked for decides
	outcome.NewTabs = slices.DeleteFunc(outcome.NewTabs, func(popup page.NewTab) bool {
		now, _ := devtools.FindTab(open, popup.ID) // it may have been redirected
		err := cmp.Or(c.Policy.VetTab(popup.URL), c.Policy.VetTab(now.URL))
		if err != nil {
			refusal = errors.Join(fmt.Errorf("the new tab was closed: %w", err), c.Browser.CloseTabs(ctx, popup.ID))
		}
		return err != nil
	})
	return refusal
}
