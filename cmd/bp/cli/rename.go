package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/manage"
)

func newRenameCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "rename NAME NEW",
		Aliases: []string{"mv"},
		Short:   "Give a profile another name; its logins come along",
		Long:    "Move a profile's config entry, logins, state and active mark to a new name. A running browser is restarted.",
		Example: "  bp rename work acme",
		Args:    requiredName,
		RunE: a.runLong(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Profile(args[0])
			if err != nil {
				return err
			}
			if board, err = manage.Rename(ctx, board, profile, args[1]); err != nil {
				return err
			}
			a.noticef("Renamed %s to %s.", profile.Name, args[1])
			if os.Getenv("BP_PROFILE") == profile.Name {
				a.noticef("BP_PROFILE in this shell still has the old name.")
			}
			return a.printAdded(board.Config.Find(args[1]))
		}),
	}
}
