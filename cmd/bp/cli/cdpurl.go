package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"bp/devtools/fault"
	"bp/switchboard"
)

func newCDPURLCmd(a *app) *cobra.Command {
	var socket, start bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "cdp-url",
		Short: "Print the browser's CDP address, for Playwright and other tools",
		Long:  "Print the browser's CDP address, after checking that the browser there is the profile's own.",
		Example: `  node script.js "$(bp cdp-url)"
  bp cdp-url --ws --start -p work`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			reach := a.connect
			if start {
				reach = a.start
			} else if a.mode() != switchboard.AsConfigured {
				return fault.Usage.Errorf("--%s needs --start", a.mode())
			}
			browser, err := reach(ctx, board)
			if err != nil {
				return err
			}
			address := browser.URL()
			if socket {
				address = cmp.Or(browser.Info.WebSocketURL, address)
			}
			return a.result(address, address)
		}),
	})
	cmd.Flags().BoolVar(&socket, "ws", false, "print the WebSocket URL")
	cmd.Flags().BoolVar(&start, "start", false, "start the browser if it is stopped")
	return cmd
}
