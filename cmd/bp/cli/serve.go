package cli

import (
	"context"
	"errors"
	"os"

	"github.com/segmentio/encoding/json"
	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/serve"
	"bp/switchboard/servercontrol"
	"bp/switchboard/service"
)

func newServeCmd(a *app) *cobra.Command {
	var stop, install, uninstall bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the switchboard: one CDP address that follows the switch",
		Long: `Run the switchboard in the foreground, with keep_alive and the repeating health checks.
Its root reaches the active profile, and /p/NAME reaches that profile whatever is active.

A command that needs the switchboard starts one in the background, which does neither of
those chores; this takes over from it. Ending the switchboard closes no browser and no tab.`,
		Example: `  bp serve
  bp serve --install    # start it at boot with systemd, or at login with launchd
  bp serve --stop`,
		Args: asInUsage,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if a.timeout > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, a.timeout)
				defer cancel()
			}
			switch {
			case stop:
				return a.stopServer(ctx)
			case install:
				return a.installServer(ctx)
			case uninstall:
				return a.uninstallServer(ctx)
			}
			return a.serve(ctx)
		},
	}
	cmd.Flags().BoolVar(&stop, "stop", false, "stop the running switchboard")
	cmd.Flags().BoolVar(&install, "install", false, "install and start a systemd user unit or a launchd agent")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "stop and remove that unit or agent")
	cmd.MarkFlagsMutuallyExclusive("stop", "install", "uninstall")
	return cmd
}

func (a *app) serve(ctx context.Context) error {
	paths, err := a.paths()
	handed, background := os.LookupEnv(servercontrol.BackgroundVariable)
	if background {
		err = errors.Join(json.Unmarshal([]byte(handed), &paths), os.Unsetenv(servercontrol.BackgroundVariable))
	}
	if err != nil {
		return err
	}
	board, err := a.boardAt(paths)
	if err != nil {
		return err
	}
	return serve.Serve(ctx, board, background)
}

// blankBoard has the paths alone, so that a broken config does not stand in the way of stopping.
func (a *app) blankBoard() (*switchboard.Board, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	blank, err := config.Parse(paths, nil)
	return &switchboard.Board{Config: blank}, err
}

func (a *app) stopServer(ctx context.Context) error {
	board, err := a.blankBoard()
	if err != nil {
		return err
	}
	stopped, err := board.Server().Stop(ctx)
	if err != nil {
		return err
	}
	if stopped {
		a.noticef("Stopped the switchboard; its browsers run on.")
	} else {
		a.noticef("The switchboard was not running.")
	}
	return a.result(map[string]bool{"stopped": stopped}, "")
}

func (a *app) installServer(ctx context.Context) error {
	board, err := a.board()
	if err != nil {
		return err
	}
	file, err := service.Install(ctx, board)
	if err != nil {
		return err
	}
	a.noticef("The switchboard is installed, and running at http://%s", board.Config.Listen)
	return a.result(map[string]string{"file": file}, file)
}

func (a *app) uninstallServer(ctx context.Context) error {
	board, err := a.blankBoard()
	if err != nil {
		return err
	}
	file, err := service.Uninstall(ctx, board)
	if err != nil {
		return err
	}
	if file == "" {
		a.noticef("The switchboard was not installed.")
	} else {
		a.noticef("Stopped the switchboard and removed %s; its browsers run on.", file)
	}
	return a.result(map[string]string{"removed": file}, "")
}
