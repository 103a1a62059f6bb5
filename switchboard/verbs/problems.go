package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/internal/fault"
)

// beginAction marks the moment from which the page's errors and requests are the action's doing.
func (c *Call) beginAction(ctx context.Context) {
	c.action = new(c.Tab.Monitor().BeginAction(ctx))
}

// addProblems adds to an outcome the uncaught errors, failed requests and prompts that the action caused.
func (c *Call) addProblems(ctx context.Context, outcome *page.Outcome) {
	if c.action == nil || !c.Tab.Connected() {
		return
	}
	for _, problem := range c.action.Report(ctx, c.sites().Vet) {
		outcome.Notes = append(outcome.Notes, problem.Error())
		outcome.Advice = append(outcome.Advice, fault.AdviceOf(problem)...)
	}
}
