package cli

import (
	"context"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"bp/devtools"
	"bp/internal/plaintext"
	"bp/internal/secrets"
	"bp/switchboard"
)

func newTabsCmd(a *app) *cobra.Command {
	var all, reveal bool
	cmd := &cobra.Command{
		Use:   "tabs",
		Short: "List the browser's tabs, the last used first",
		Long:  "List the browser's tabs, the last used first. A * marks the tab that page commands work in.",
		Example: `  bp tabs
  bp tabs --all --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			if all {
				return a.printTabs(board.AllTabs(ctx, a.session), true, reveal)
			}
			profile, err := board.Profile(a.profile)
			if err != nil {
				return err
			}
			tabs, err := board.TabsOf(ctx, profile, a.session)
			if err != nil {
				return err
			}
			return a.printTabs(tabs, false, reveal)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "cover every running profile")
	cmd.Flags().BoolVar(&reveal, "reveal", false, "print the passwords and tokens in URLs")
	return cmd
}

func (a *app) printTabs(tabs []switchboard.Tab, withProfile, reveal bool) error {
	if !reveal {
		for i, tab := range tabs {
			tabs[i] = tab.Masked()
		}
	}
	if a.json {
		return a.printJSON(tabs)
	}
	terminal := isTerminal(a.stdout)
	listing := table{heading: []string{"  TAB", "TITLE", "URL"}}
	for _, tab := range tabs {
		if terminal {
			tab.ID = tab.ID[:min(8, len(tab.ID))] // any unique prefix names a tab
			tab.Title = runewidth.Truncate(plaintext.Line(tab.Title), maxPadding, "…")
		}
		row := []string{mark(tab.Current) + " " + tab.ID, tab.Title, tab.URL}
		if withProfile {
			row = append([]string{tab.Profile}, row...)
		}
		listing.rows = append(listing.rows, row)
	}
	if withProfile {
		listing.heading = append([]string{"PROFILE"}, listing.heading...)
	}
	return a.printTable(listing)
}

func newOpenTabCmd(a *app) *cobra.Command {
	return a.mayLaunch(&cobra.Command{
		Use:   "open-tab URL",
		Short: "Open a new tab in front, and print its id",
		Long:  "Open a new tab in front, make it the current tab and print its id. It starts the browser if need be, and does not wait for the page.",
		Example: `  bp open-tab example.com
  bp open-tab -p work 'localhost:3000/?q=a b'`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			address, err := devtools.NormalizeURL(args[0])
			if err != nil {
				return err
			}
			browser, err := a.startOrFirst(ctx, board, a.profile)
			if err != nil {
				return err
			}
			tab, err := board.OpenTab(ctx, browser, a.session, address)
			if err != nil {
				return err
			}
			return a.result(map[string]string{"id": tab.ID, "url": secrets.URL(tab.URL)}, tab.ID)
		}),
	})
}

func newActivateTabCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "activate-tab TAB",
		Short:   "Bring a tab to the front, and make it the current tab",
		Long:    "Bring a tab to the front, and make it the current tab. TAB is an id from `bp tabs`, or a unique prefix of one.",
		Example: "  bp activate-tab 7F3A",
		Args:    asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			browser, err := a.connect(ctx, board)
			if err != nil {
				return err
			}
			tab, err := board.ActivateTab(ctx, browser, a.session, args[0])
			if err != nil {
				return err
			}
			return a.result(map[string]string{"id": tab.ID, "url": secrets.URL(tab.URL)}, "")
		}),
	}
}

func newCloseTabCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "close-tab TAB...",
		Short:   "Close tabs, and wait until they are gone",
		Long:    "Close tabs, and wait until they are gone. Closing the last one leaves the browser running.",
		Example: "  bp close-tab 7F3A 09C2",
		Args:    asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			browser, err := a.connect(ctx, board)
			if err != nil {
				return err
			}
			if err := board.CloseTabs(ctx, browser, args...); err != nil {
				return err
			}
			return a.result(map[string][]string{"closed": args}, "")
		}),
	}
}
