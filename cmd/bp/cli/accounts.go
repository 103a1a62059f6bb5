package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/signin"
)

func newAccountsCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "accounts",
		Short: "Show the Google accounts that are signed in, and the sites that hold cookies",
		Example: `  bp accounts
  bp accounts -p work --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			browser, err := a.connect(ctx, board)
			if err != nil {
				return err
			}
			sites, err := signin.Sites(ctx, browser.Endpoint)
			if err != nil {
				return err
			}
			google := signin.GoogleAccounts(ctx, browser.Endpoint)
			err = a.result(map[string]any{"profile": browser.Profile.Name, "google": google, "sites": sites}, "Google: "+google.String())
			if err != nil || a.json {
				return err
			}
			listing := table{heading: []string{"SITE", "COOKIES", "LAST EXPIRY"}}
			for _, site := range sites {
				expiry := "session"
				if site.Expires != nil {
					expiry = site.Expires.Local().Format(time.DateOnly)
				}
				listing.rows = append(listing.rows, []string{site.Site, strconv.Itoa(site.Cookies), expiry})
			}
			return a.printTable(listing)
		}),
	}
}
