package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
)

func newStopCmd(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "stop [NAME]",
		Short: "Close a profile's browser, keeping its logins",
		Long:  "Close a profile's browser gracefully, and wait until it has gone. bp stops only browsers that it started.",
		Example: `  bp stop work
  bp stop --all`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			if all && len(args) > 0 {
				return fault.Usage.Errorf("give a name or --all, not both")
			}
			stopped, err := a.stop(ctx, board, all, a.choice(args))
			for _, name := range stopped {
				a.noticef("Stopped %s.", name)
			}
			if err != nil {
				return err
			}
			if len(stopped) == 0 && all {
				a.noticef("Nothing to stop: no browser that bp started was running.")
			} else if len(stopped) == 0 {
				a.noticef("Nothing to stop: no such browser was running.")
			}
			return a.result(map[string][]string{"stopped": append([]string{}, stopped...)}, "")
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "stop every browser that bp started, and no other")
	return cmd
}

func (*app) stop(ctx context.Context, board *switchboard.Board, all bool, choice string) ([]string, error) {
	if all {
		return board.StopAll(ctx)
	}
	profile, err := board.Lookup(choice)
	if err != nil {
		return nil, err
	}
	if stopped, err := board.Stop(ctx, profile); err != nil || !stopped {
		return nil, err
	}
	return []string{profile.Name}, nil
}
