package cli

import (
	"github.com/spf13/cobra"

	"bp/devtools"
	"bp/devtools/page"
	"bp/switchboard"
)

func newOpenCmd(a *app) *cobra.Command {
	return a.mayLaunch(a.action(&cobra.Command{
		Use:     "open URL",
		Aliases: []string{"navigate"},
		Short:   "Load a page in the session's tab, and wait for it",
		Long: `Load a page in the session's current tab, and return when it has loaded. It starts the browser, and makes a tab, if need be.
A network error fails. An HTTP error status is reported.`,
		Example: `  bp open example.com
  bp open --session research localhost:3000/docs`,
		Args: asInUsage,
	}, switchboard.Opening, func(args []string) (page.Action, error) {
		address, err := devtools.NormalizeURL(args[0])
		return page.Open{URL: address}, err
	}))
}

func newBackCmd(a *app) *cobra.Command {
	return newHistoryCmd(a, "back", "Go back one page, and wait for it", page.Back{})
}

func newForwardCmd(a *app) *cobra.Command {
	return newHistoryCmd(a, "forward", "Go forward one page, and wait for it", page.Forward{})
}

func newReloadCmd(a *app) *cobra.Command {
	return newHistoryCmd(a, "reload", "Load the page again, and wait for it", page.Reload{})
}

func newHistoryCmd(a *app, name, short string, action page.Action) *cobra.Command {
	return a.action(&cobra.Command{Use: name, Short: short, Example: "  bp " + name, Args: asInUsage},
		switchboard.Acting, func([]string) (page.Action, error) { return action, nil })
}
