package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/manage"
)

func newRemoveCmd(a *app) *cobra.Command {
	var purge, yes bool
	cmd := &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"rm"},
		Short:   "Take a profile out of the config; its data folder stays",
		Long: `Take a stopped profile out of the config. Its data folder stays, and "bp add" with the same name takes it up again.
--purge deletes the folder too, after a question, and only if bp created it.`,
		Example: `  bp remove old
  bp remove old --purge --yes`,
		Args: requiredName,
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Lookup(args[0])
			if err != nil {
				return err
			}
			if err := withDeadline(ctx, func(ctx context.Context) error { return manage.CheckRemove(ctx, board, profile, purge) }); err != nil {
				return err
			}
			if purge = purge && !profile.IsRemote(); purge && !yes {
				if err := a.askToErase(ctx, profile); err != nil {
					return err
				}
			}
			var freed int64
			if err := withDeadline(ctx, func(ctx context.Context) (err error) {
				freed, err = manage.Remove(ctx, board, profile, purge)
				return err
			}); err != nil {
				return err
			}
			a.noticef("Removed %s from %s.", profile.Name, board.Config.File)
			if _, err := os.Stat(profile.DataDir); err == nil && !purge {
				a.noticef("Its logins stay in %s.", profile.DataDir)
			}
			if purge {
				return a.printFreed(profile.Name, freed)
			}
			return a.result(freedResult{Name: profile.Name}, "")
		}),
	}
	cmd.Flags().BoolVar(&purge, "purge", false, "delete its data folder too, logins included")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

type freedResult struct {
	Name  string `json:"name"`
	Freed int64  `json:"freed_bytes"`
}

func (a *app) printFreed(name string, freed int64) error {
	return a.result(freedResult{name, freed}, "Freed "+plaintext.Bytes(freed)+".")
}
