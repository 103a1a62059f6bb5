package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/manage"
)

func newCloneCmd(a *app) *cobra.Command {
	var opts manage.CloneOptions
	var allSites bool
	cmd := &cobra.Command{
		Use:   "clone NAME NEW",
		Short: "Add a profile with another's settings and a copy of its logins",
		Long: `Add a profile with the launch settings of NAME and a copy of its cookies, localStorage and IndexedDB.
Some sites sign the original out when they see a copy, so say which to copy. Google's go only when
--site names them. NAME is left running or stopped, as it was. The flags of "bp add" apply.`,
		Example: `  bp clone work agent --site example.com --headless
  bp clone work trial --all-sites --temp`,
		Args: requiredName,
	}
	cmd.Flags().StringSliceVar(&opts.Sites, "site", nil, "copy the login of this site and its subdomains; may be repeated")
	cmd.Flags().BoolVar(&allSites, "all-sites", false, "copy every login but Google's")
	addMemberFlags(cmd)
	addTempFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("site", "all-sites")
	cmd.RunE = a.runLong(func(ctx context.Context, board *switchboard.Board, args []string) (err error) {
		if len(opts.Sites) == 0 && !allSites {
			return fault.Usage.Errorf("a site may sign the original out when it sees a copy, so say which logins to copy: --site example.com, or --all-sites")
		}
		if opts.Members, err = membersFromFlags(cmd.Flags()); err != nil {
			return err
		}
		from, err := board.Profile(args[0])
		if err != nil {
			return err
		}
		board, state, err := manage.Clone(ctx, board, from, args[1], opts)
		if err != nil {
			return err
		}
		added := board.Config.Find(args[1])
		a.noticef("Added %s, on port %d, with %s from %s.", added.Name, added.Port, describeState(state), from.Name)
		if state.HasGoogleLogin() {
			a.noticef("Both now hold one Google login. Use one of them at a time, or Google may end it in both.")
		}
		return a.printAdded(added)
	})
	return cmd
}
