package verbs

import (
	"context"

	"bp/devtools/page"
)

// waitIdle waits for a quiet network once the other conditions hold, and then for those again.
func (c *Call) waitIdle(ctx context.Context, others page.Wait, flags ActionFlags) error {
	c.lookBefore(ctx, flags.QuietFlag)
	c.beginAction(ctx)
	waitForOthers := func() (page.Outcome, error) {
		if others == (page.Wait{}) {
			return page.Outcome{}, c.vetPage(ctx)
		}
		return c.Tab.Do(ctx, others, flags.answer())
	}
	outcome, err := waitForOthers()
	if err == nil {
		outcome, err = page.Outcome{}, c.Tab.Monitor().WaitIdle(ctx)
	}
	if err == nil {
		outcome, err = waitForOthers()
	}
	if err == nil && outcome.Did == "" {
		outcome.Did = "waited for an idle network"
	} else if err == nil {
		outcome.Did += " and an idle network"
	}
	return c.conclude(ctx, outcome, err, flags.QuietFlag)
}
