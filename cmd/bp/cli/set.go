package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/manage"
)

func newSetCmd(a *app) *cobra.Command {
	var unset []string
	cmd := &cobra.Command{
		Use:   "set NAME",
		Short: "Change a profile's members in the config",
		Long: `Change a profile's members, with the flags of "bp add". A list replaces the list that was there.
A change between --keep all and --keep state takes the logins along.`,
		Example: `  bp set work --color red --note 'ada@acme.example'
  bp set work --folders ~/clients/acme
  bp set work --unset proxy`,
		Args: requiredName,
	}
	addMemberFlags(cmd)
	cmd.Flags().StringSliceVar(&unset, "unset", nil, "remove this member; may be repeated")
	cmd.RunE = a.runLong(func(ctx context.Context, board *switchboard.Board, args []string) error {
		members, err := membersFromFlags(cmd.Flags())
		if err != nil {
			return err
		}
		if len(members)+len(unset) == 0 {
			return fault.Usage.Errorf("say what to change, as in `bp set %s --color red`", args[0])
		}
		for i := range unset {
			unset[i] = strings.ReplaceAll(unset[i], "-", "_")
			if slices.ContainsFunc(members, func(m config.Member) bool { return m.Name == unset[i] }) {
				return fault.Usage.Errorf("%q is both set and unset; leave one out", unset[i])
			}
		}
		profile, err := board.Lookup(args[0])
		if err != nil {
			return err
		}
		if board, err = manage.Set(ctx, board, profile, members, unset); err != nil {
			return err
		}
		changed := board.Config.Find(profile.Name)
		a.noticef("Changed %s in %s.", changed.Name, board.Config.File)
		if !changed.IsRemote() {
			board.NoteChanges(changed, board.Status(ctx, changed).Changed)
		}
		return a.printAdded(changed)
	})
	return cmd
}

// runLong is run for a command that may visit every site of a profile.
func (a *app) runLong(do work) func(*cobra.Command, []string) error {
	return a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.timeout, manage.Timeout))
		defer cancel()
		return do(a.withProgress(ctx), board, args)
	})
}
