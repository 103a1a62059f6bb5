package cli

import (
	"bufio"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/signin"
)

func newLoginCmd(a *app) *cobra.Command {
	var opts signin.LoginOptions
	var plain bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "login [URL]",
		Short: "Sign in by hand, in a window or through the live view",
		Long: `Opens URL for you to sign in: by default the profile's health URL, else Google's sign-in.

It uses a window if the browser has one, or is stopped and there is a display. Otherwise it prints
a link to the live view. Only --headed restarts a running browser. When you are done, bp puts the
cookies on disk, returns the browser to its configured mode, and exits 4 if you are signed out.`,
		Example: `  bp login example.com/login
  bp login --view --port 9600
  bp login --headed            # a real window, as passkeys need
  bp login --plain             # for a site that turns away a browser that can be driven`,
		Args: cobra.MatchAll(asInUsage, portInRange(&opts.Port)),
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			opts.Mode, opts.URL = a.mode(), optionalArg(args, 0)
			if plain {
				return a.loginPlain(ctx, board, opts.URL)
			}
			return a.login(ctx, board, opts)
		}),
	})
	cmd.Flags().BoolVar(&opts.View, "view", false, "use the live view even where a window is possible")
	addViewPort(cmd, &opts.Port)
	cmd.Flags().BoolVar(&plain, "plain", false, "use a window with no debugging connection, until you close it")
	for _, other := range []string{"view", "port", "headless"} {
		cmd.MarkFlagsMutuallyExclusive("plain", other)
	}
	return cmd
}

func (a *app) login(ctx context.Context, board *switchboard.Board, opts signin.LoginOptions) error {
	starting, cancel := context.WithTimeout(ctx, board.StartTimeout())
	defer cancel()
	profile, err := board.ProfileOrFirst(starting, a.profile)
	if err != nil {
		return err
	}
	login, err := signin.BeginLogin(starting, board, profile, opts)
	if err != nil {
		return err
	}
	var entered <-chan struct{}
	if login.View != nil {
		a.announceView(login.View, "Open that link to sign in to "+login.URL+" as "+profile.Name+", then press Done there, or Ctrl-C here.")
		if login.Browser.Instance.Headless {
			a.noticef("A site that wants a passkey or turns headless browsers away needs a window: `bp login --headed`, where there is a display.")
		}
	} else {
		a.noticef("Sign in to %s in the window of %s, then press Enter here or close the tab. If you cannot see the window, use --view.", login.URL, profile.Name)
		entered = a.awaitEnter()
	}
	select {
	case <-login.Done():
	case <-entered:
	case <-ctx.Done():
	}
	return a.finishLogin(ctx, board, login.Finish)
}

func (a *app) loginPlain(ctx context.Context, board *switchboard.Board, page string) error {
	starting, cancel := context.WithTimeout(ctx, switchboard.FinishTimeout+board.Config.LaunchTimeout)
	defer cancel()
	profile, err := board.ProfileOrFirst(starting, a.profile)
	if err != nil {
		return err
	}
	login, err := signin.BeginPlainLogin(starting, board, profile, page)
	if err != nil {
		return err
	}
	a.noticef("Sign in to %s in the window of %s, then close the window.", login.URL, profile.Name)
	if err := login.Wait(ctx); err != nil {
		return err
	}
	return a.finishLogin(ctx, board, login.Finish)
}

func (a *app) finishLogin(ctx context.Context, board *switchboard.Board, finish func(context.Context) (signin.Outcome, error)) error {
	a.noticef("Saving the login...")
	finishing, cancel := board.ToFinish(ctx)
	defer cancel()
	outcome, err := finish(finishing)
	if err != nil {
		return err
	}
	switch outcome.Status {
	case signin.SignedIn:
		a.noticef("%s is signed in (%s), and its cookies are on disk.", outcome.Profile, outcome.Reason)
	case signin.Unknown:
		a.noticef("The cookies of %s are on disk. The sign-in is not confirmed: %s.", outcome.Profile, outcome.Reason)
	}
	return cmp.Or(a.result(outcome, ""), outcome.Err())
}

// awaitEnter returns a channel that closes when a line is entered. The end of the input is no answer.
func (a *app) awaitEnter() <-chan struct{} {
	entered := make(chan struct{})
	go func() {
		if _, err := bufio.NewReader(a.stdin).ReadString('\n'); err == nil {
			close(entered)
		}
	}()
	return entered
}
