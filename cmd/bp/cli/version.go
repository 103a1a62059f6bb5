package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/devtools"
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
			if browser.SocketOnly() {
				_, err := browser.Version(ctx) // says why not
				return err
			}
			if socket, err := devtools.Parse(info.WebSocketURL); err == nil && browser.HoldsSecret() {
				info.WebSocketURL = socket.String()
			}
			if a.json {
				return a.printJSON(info)
			}
			return a.printTable(table{rows: [][]string{
				{"browser", info.Browser}, {"protocol", info.Protocol}, {"user agent", info.UserAgent}, {"websocket", info.WebSocketURL},
			}})
		}),
	}
}
