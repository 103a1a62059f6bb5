package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/signin"
)

func newAskCmd(a *app) *cobra.Command {
	var opts signin.AskOptions
	cmd := &cobra.Command{
		Use:   "ask MESSAGE",
		Short: "Hand the current tab to a person, and wait until they are done",
		Long: `Shows MESSAGE to a person with the session's current tab, for a captcha or a second factor.

If the browser has a window, the tab comes to the front there. Otherwise the first line of standard
output is a link to the live view, to pass on. Done is exit 0, and Cancel is exit 1.`,
		Example: `  bp ask "Please solve the captcha"
  bp ask --view --timeout 10m "Enter the code from your phone"`,
		Args: cobra.MatchAll(asInUsage, portInRange(&opts.Port)),
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			opts.Message, opts.Session = args[0], a.session
			if err := opts.Check(); err != nil {
				return err
			}
			return a.ask(ctx, board, opts)
		}),
	}
	cmd.Flags().BoolVar(&opts.View, "view", false, "use the live view even where the browser has a window")
	addViewPort(cmd, &opts.Port)
	return cmd
}

func (a *app) ask(ctx context.Context, board *switchboard.Board, opts signin.AskOptions) error {
	starting, cancel := context.WithTimeout(ctx, switchboard.DefaultTimeout)
	defer cancel()
	browser, err := a.connect(starting, board)
	if err != nil {
		return err
	}
	request, err := signin.Ask(starting, board, browser, opts)
	if err != nil {
		return err
	}
	if request.View != nil {
		a.announceView(request.View, "Waiting for a person to open that link, and to press Done or Cancel there.")
	} else {
		a.noticef("Waiting for a person to press Done or Cancel in the window of %s. If they cannot see it, use --view.", browser.Profile.Name)
	}
	select {
	case <-request.Done():
	case <-ctx.Done():
	}

	finishing, cancel := board.ToFinish(ctx)
	defer cancel()
	done, err := request.Finish(finishing)
	if err != nil {
		return err
	}
	if !done {
		return fault.Because(ctx.Err(), "nobody pressed Done in time; a longer --timeout waits longer")
	}
	a.noticef("The person is done. The page may have changed.")
	return a.result(map[string]bool{"done": true}, "")
}
