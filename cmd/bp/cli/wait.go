package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/switchboard"
)

func newWaitCmd(a *app) *cobra.Command {
	var wait page.Wait
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait for a text, a URL or an element",
		Long:  "Wait until every condition holds, across navigations, or fail at the deadline.",
		Example: `  bp wait --text 'Order placed'
  bp wait --url /dashboard --gone .spinner --timeout 1m`,
		Args: asInUsage,
	}
	cmd.Flags().StringVar(&wait.Text, "text", "", "the page shows this text, in any case")
	cmd.Flags().StringVar(&wait.URL, "url", "", "the URL holds this text, or matches it whole if it has a *")
	cmd.Flags().StringVar(&wait.Selector, "selector", "", "this `TARGET` is visible")
	cmd.Flags().StringVar(&wait.Gone, "gone", "", "this `TARGET`, or text, is no longer visible")
	cmd.MarkFlagsOneRequired("text", "url", "selector", "gone")
	return a.action(cmd, switchboard.Reading, func([]string) (page.Action, error) { return wait, nil })
}

func newDismissCmd(a *app) *cobra.Command {
	return a.inPage(&cobra.Command{
		Use:     "dismiss",
		Short:   "Cancel a dialog that opened between commands",
		Long:    "Cancel an alert, confirm or prompt that opened between commands, and keep the page as it is.",
		Example: "  bp dismiss",
		Args:    asInUsage,
	}, switchboard.Reading, func(ctx context.Context, tab openPage, _ []string) error {
		outcome, err := tab.Dismiss(ctx, page.Answer{})
		if a.reportOutcome(tab, outcome); err != nil {
			return fmt.Errorf("%s: %w", tab.profile, err)
		}
		return a.printOutcome(tab, outcome, "")
	})
}
