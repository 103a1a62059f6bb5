package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/switchboard"
)

func newVersionCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the browser's version (bp --version shows bp's own)",
		Example: `  bp version
  bp version -p work --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			browser, err := a.connect(ctx, board)
			if err != nil {
				return err
			}
			info := browser.Info
			if browser.Profile.IsSocketOnly() { // it has not been asked yet
				if info, err = browser.Version(ctx); err != nil {
					return err
				}
			}
			info.WebSocketURL = browser.Address.Socket
			if a.json {
				return a.printJSON(info)
			}
			return a.printTable(table{rows: [][]string{
				{"browser", info.Browser}, {"protocol", info.Protocol}, {"user agent", info.UserAgent}, {"websocket", info.WebSocketURL},
			}})
		}),
	}
}
