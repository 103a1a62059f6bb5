package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
)

func newCDPURLCmd(a *app) *cobra.Command {
	var socket, start, follow bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "cdp-url",
		Short: "Print the browser's CDP address, for Playwright and other tools",
		Long: `Print the browser's CDP address, after checking that the browser there is the profile's own.
For a browser behind a tunnel, or whose url may hold a secret, it is a loopback port that bp serves for that profile.`,
		Example: `  node script.js "$(bp cdp-url)"
  bp cdp-url --ws --start -p work
  bp cdp-url --follow    # set a tool up once; bp switch moves it`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			address, _, err := a.handout(ctx, board, start, follow)
			if err != nil {
				return err
			}
			if socket {
				return a.result(address.Socket, address.Socket)
			}
			return a.result(address.URL, address.URL)
		}),
	})
	cmd.Flags().BoolVar(&socket, "ws", false, "print the WebSocket URL")
	cmd.Flags().BoolVar(&start, "start", false, "start the browser if it is stopped")
	cmd.Flags().BoolVar(&follow, "follow", false, "print the switchboard's address, which follows the switch unless a profile is chosen")
	return cmd
}

// handout returns the address to give another tool, and the profile that it stays on, if any.
func (a *app) handout(ctx context.Context, board *switchboard.Board, start, follow bool) (address switchboard.Address, pinned *config.Profile, err error) {
	if !start && a.mode() != switchboard.AsConfigured {
		return address, nil, fault.Usage.Errorf("--%s needs --start", a.mode())
	}
	if follow {
		board.WorkDir = "" // the switch decides, not the folder
	}
	var browser *switchboard.Browser
	if start {
		browser, err = a.start(ctx, board.Placing(devtools.Unfocused))
	} else if !follow {
		browser, err = a.connect(ctx, board)
	}
	switch {
	case follow && a.profile == "" && (err == nil || errors.Is(err, switchboard.ErrNoActive)):
		address, err = board.Following(ctx)
	case err != nil:
	case follow:
		if pinned, err = board.Profile(a.profile); err == nil {
			address, err = board.Pinned(ctx, pinned)
		}
	default:
		pinned, address = browser.Profile, browser.Address
	}
	return address, pinned, err
}
