package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/sessions"
)

// app is what every command is handed: the streams and the flags that all share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	noticeMu       sync.Mutex

	profile    string // from --profile or BP_PROFILE; "" is the active one
	session    string
	configFile string
	json       bool
	timeout    time.Duration
	headed     bool
	headless   bool

	showRelease bool

	parsed bool // an error before this is one of usage
}

func (a *app) checkFlags(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.parsed = true
	if err := cmp.Or(refuseEmptyFlags(cmd), a.checkChoice(cmd, args)); err != nil {
		return err
	}
	if cmd.Flags().Changed("timeout") && a.timeout <= 0 {
		return fault.Usage.Errorf("--timeout must be above zero, such as 30s")
	}
	a.profile = cmp.Or(a.profile, os.Getenv("BP_PROFILE"))
	a.session = cmp.Or(a.session, os.Getenv("BP_SESSION"), sessions.DefaultName())
	return nil
}

func (a *app) paths() (config.Paths, error) {
	return config.Locate(os.Getenv("BP_HOME"), cmp.Or(a.configFile, os.Getenv("BP_CONFIG")))
}

func (a *app) board() (*switchboard.Board, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	return a.boardAt(paths)
}

func (a *app) boardAt(paths config.Paths) (*switchboard.Board, error) {
	board, err := switchboard.Open(paths, func(notice string) { a.noticef("%s", notice) })
	if err == nil {
		board.Program, board.WorkDir = thisProgram(), "."
	}
	return board, err
}

func thisProgram() control.Program {
	return control.Program{Self: true, Release: release()}
}

// work is what a command does once the config is read.
type work func(ctx context.Context, board *switchboard.Board, args []string) error

// run makes a command's RunE, with a deadline.
func (a *app) run(do work) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			if a.timeout == 0 {
				deadline := switchboard.DefaultTimeout
				if cmd.Flags().Lookup("headless") != nil {
					deadline = board.StartTimeout()
				}
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, deadline)
				defer cancel()
			}
			return do(ctx, board, args)
		})(cmd, args)
	}
}

// runUntimed is run for a command that lasts as long as the user likes, unless --timeout is given.
func (a *app) runUntimed(do work) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		board, err := a.board()
		if err != nil {
			return err
		}
		ctx := cmd.Context()
		if a.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, a.timeout)
			defer cancel()
		}
		board.Server().Revive(ctx)
		return do(ctx, board, args)
	}
}

// chosenOrAll returns the profiles that a command with --all covers.
func (a *app) chosenOrAll(board *switchboard.Board, args []string, all bool) ([]*config.Profile, error) {
	if all {
		return board.Known(), nil
	}
	profile, err := board.Lookup(a.choice(args))
	return []*config.Profile{profile}, err
}

// mayLaunch gives a command --headed and --headless.
func (a *app) mayLaunch(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.headed, "headed", false, "start the browser with a window")
	cmd.Flags().BoolVar(&a.headless, "headless", false, "start the browser without a window")
	cmd.MarkFlagsMutuallyExclusive("headed", "headless")
	return cmd
}

func (a *app) mode() switchboard.Mode {
	switch {
	case a.headed:
		return switchboard.Headed
	case a.headless:
		return switchboard.Headless
	}
	return switchboard.AsConfigured
}

// choice returns the profile named by a command's optional argument, else the chosen one.
func (a *app) choice(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return a.profile
}

// connect returns the chosen profile's running browser, and launches nothing.
func (a *app) connect(ctx context.Context, board *switchboard.Board) (*switchboard.Browser, error) {
	profile, err := board.Profile(a.profile)
	if err != nil {
		return nil, err
	}
	return board.Connect(ctx, profile)
}

// start returns the chosen profile's browser, launching it if need be.
func (a *app) start(ctx context.Context, board *switchboard.Board) (*switchboard.Browser, error) {
	profile, err := board.Profile(a.profile)
	if err != nil {
		return nil, err
	}
	return board.Start(ctx, profile, a.mode())
}

// startOrFirst is start for the commands that make a first profile when there is none.
func (a *app) startOrFirst(ctx context.Context, board *switchboard.Board, choice string) (*switchboard.Browser, error) {
	profile, err := board.ProfileOrFirst(ctx, choice)
	if err != nil {
		return nil, err
	}
	return board.Start(ctx, profile, a.mode())
}
