package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/switchboard"
)

func newStartCmd(a *app) *cobra.Command {
	return a.mayLaunch(&cobra.Command{
		Use:   "start [NAME]",
		Short: "Start a profile's browser, without making it active",
		Example: `  bp start work
  bp start --headless crawl
  bp start ~/.myapp-profile    # a data folder needs no config`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			board.PersonAsks = true
			browser, err := a.startOrFirst(ctx, board.Placing(a.placement()), a.choice(args))
			if err != nil {
				return err
			}
			if browser.Profile.IsSocketOnly() {
				a.noticef("%s is remote and was not checked, since connecting could cost money.", browser.Profile.Name)
			} else {
				a.noticef("%s is running%s.", browser.Profile.Name, launchNote(browser))
			}
			return a.printEndpoint(browser)
		}),
	})
}

func newRestartCmd(a *app) *cobra.Command {
	return a.mayLaunch(&cobra.Command{
		Use:   "restart [NAME]",
		Short: "Restart a profile's browser with the config's settings; logins stay",
		Example: `  bp restart work
  bp restart --headed work`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Profile(a.choice(args))
			if err != nil {
				return err
			}
			browser, err := board.Placing(a.placement()).Restart(ctx, profile, a.mode())
			if err != nil {
				return err
			}
			a.noticef("Restarted %s%s.", profile.Name, launchNote(browser))
			return a.printEndpoint(browser)
		}),
	})
}
