package cli

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin"
)

func newAccountsCmd(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "accounts",
		Short: "Show the Google accounts that are signed in, and the sites that hold cookies",
		Long:  "Show the Google accounts that are signed in, and the sites that hold cookies.\nNothing is launched: for a stopped profile, it shows what the browser held when bp stopped it.",
		Example: `  bp accounts
  bp accounts --all
  bp accounts -p work --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			if all {
				return a.printAllAccounts(ctx, board)
			}
			profile, err := board.Profile(a.profile)
			if err != nil {
				return err
			}
			held, err := signin.AccountsOf(ctx, board, profile)
			if err != nil {
				return err
			}
			if held.StoppedAt != nil {
				a.noticef("%s is stopped. This is what it held on %s.", profile.Name, held.StoppedAt.Local().Format(time.DateTime))
			}
			if err := a.result(held, "Google: "+held.Google.String()); err != nil || a.json {
				return err
			}
			listing := table{heading: []string{"SITE", "COOKIES", "LAST EXPIRY"}}
			for _, site := range held.Sites {
				expiry := "session"
				if site.Expires != nil {
					expiry = site.Expires.Local().Format(time.DateOnly)
				}
				listing.rows = append(listing.rows, []string{site.Site, strconv.Itoa(site.Cookies), expiry})
			}
			return a.printTable(listing)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "show every profile, one a line")
	return cmd
}

func (a *app) printAllAccounts(ctx context.Context, board *switchboard.Board) error {
	statuses := board.List(ctx)
	all := make([]signin.Accounts, len(statuses))
	var asking sync.WaitGroup
	for i, status := range statuses {
		asking.Go(func() {
			switch status.State {
			case switchboard.Running, switchboard.Stopped:
				all[i], _ = signin.AccountsOf(ctx, board.Quiet(), status.Profile) // the result says why it failed
			case switchboard.Unchecked:
				all[i] = signin.UnknownAccounts(status.Profile, "asking could cost money or prompt someone; name it with --profile")
			default:
				all[i] = signin.UnknownAccounts(status.Profile, status.Error)
			}
		})
	}
	asking.Wait()
	if a.json {
		return a.printJSON(all)
	}
	listing := table{heading: []string{"PROFILE", "AS OF", "GOOGLE", "SITES"}}
	for _, held := range all {
		row := []string{held.Profile, "now", held.Google.Status.Words(), held.Error}
		if held.StoppedAt != nil {
			row[1] = held.StoppedAt.Local().Format("2006-01-02 15:04")
		}
		if held.Google.Status == signin.SignedIn {
			row[2] = held.Google.String()
		}
		if held.Error == "" {
			row[3] = siteNames(held.Sites)
		}
		listing.rows = append(listing.rows, row)
	}
	return a.printTable(listing)
}

func siteNames(sites []savedstate.Site) string {
	names := make([]string, len(sites))
	for i, site := range sites {
		names[i] = site.Site
	}
	return savedstate.SomeOf(names)
}
