package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin"
)

// stateTimeout allows for thousands of origins, each of which needs a page.
const stateTimeout = 10 * time.Minute

const googleCopyWarning = "The file holds a Google login. Use it in one browser at a time, or Google may end it in all of them."

func newStateCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "state",
		Short: "Save a profile's logins to a file, or load them from one",
		Example: `  bp state save -p work logins.age
  bp state load -p crawl logins.age`,
		Args: cobra.NoArgs,
		RunE: needsSubcommand,
	}
	cmd.AddCommand(newStateSaveCmd(a), newStateLoadCmd(a))
	return cmd
}

func newStateSaveCmd(a *app) *cobra.Command {
	var sites []string
	var plain bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "save FILE",
		Short: "Save cookies and localStorage, encrypted",
		Long: `Saves the cookies and the localStorage of every origin, encrypted with age: by BP_ENCRYPTION_KEY
(an age key or a passphrase), else by a key that bp makes once. Google's are left out unless --site
names them, since a copy can sign the original out.`,
		Example: `  bp state save logins.age
  bp state save --site example.com --plain auth.json    # for Playwright`,
		Args: namedFile(0),
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.timeout, stateTimeout))
			defer cancel()
			scope, err := savedstate.ForCopy(sites)
			if err != nil {
				return err
			}
			browser, err := a.start(ctx, board)
			if err != nil {
				return err
			}
			state, err := board.StateSource(browser).Capture(ctx, scope)
			if err != nil {
				return err
			}
			if len(sites) > 0 && len(state.Hosts()) == 0 {
				return fmt.Errorf("%s holds nothing for %s, so nothing was saved; `bp accounts` lists its sites", browser.Profile.Name, strings.Join(sites, ", "))
			}
			keys := board.StateKeys()
			how := "encrypted with " + keys.Name()
			if plain {
				how, err = "not encrypted: whoever reads it is signed in", state.WritePlain(args[0])
			} else {
				err = state.WriteEncrypted(ctx, args[0], keys)
			}
			if err != nil {
				return err
			}
			return a.reportState(state, args[0], fmt.Sprintf("Saved %s from %s to %s, %s.", describeState(state), browser.Profile.Name, args[0], how))
		}),
	})
	cmd.Flags().StringSliceVar(&sites, "site", nil, "save only this site and its subdomains; may be repeated")
	cmd.Flags().BoolVar(&plain, "plain", false, "write Playwright's storage-state JSON, not encrypted")
	return cmd
}

func newStateLoadCmd(a *app) *cobra.Command {
	var sites []string
	var yes bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "load FILE",
		Short: "Load saved state, bp's or Playwright's, in place of what its sites have now",
		Example: `  bp state load logins.age
  bp state load --yes --site example.com auth.json`,
		Args: asInUsage,
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.timeout, stateTimeout))
			defer cancel()
			scope, err := savedstate.Only(sites)
			if err != nil {
				return err
			}
			whole, err := savedstate.Read(args[0], board.StateKeys())
			if err != nil {
				return err
			}
			state := whole.Narrow(scope)
			if len(sites) > 0 && len(state.Hosts()) == 0 {
				return fmt.Errorf("%s holds nothing for %s; it has %s", args[0], strings.Join(sites, ", "), someOf(whole.Hosts()))
			}
			browser, err := a.start(ctx, board)
			if err != nil {
				return err
			}
			displaced, err := state.Displaced(ctx, browser.Endpoint)
			if err == nil && !yes && len(displaced.Cookies) > 0 {
				err = a.askConsent(ctx, fmt.Sprintf("replace the cookies that %s has for %s", browser.Profile.Name, someOf(displaced.Hosts())))
			}
			if err != nil {
				return err
			}
			if state, err = signin.LoadState(ctx, board, browser, state); err != nil {
				return err
			}
			return a.reportState(state, args[0], fmt.Sprintf("Loaded %s into %s.", describeState(state), browser.Profile.Name))
		}),
	})
	cmd.Flags().StringSliceVar(&sites, "site", nil, "load only this site and its subdomains; may be repeated")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "overwrite cookies without asking")
	return cmd
}

func (a *app) reportState(state savedstate.State, file, remark string) error {
	a.noticef("%s", remark)
	if state.HasGoogleLogin() {
		a.noticef(googleCopyWarning)
	}
	return a.result(map[string]any{"file": file, "cookies": len(state.Cookies), "origins": len(state.Origins), "hosts": append([]string{}, state.Hosts()...)}, "")
}

func describeState(state savedstate.State) string {
	count := func(n int, thing string) string {
		if n != 1 {
			thing += "s"
		}
		return fmt.Sprintf("%d %s", n, thing)
	}
	return count(len(state.Cookies), "cookie") + " and the localStorage of " + count(len(state.Origins), "origin")
}

func someOf(hosts []string) string {
	const most = 5
	if len(hosts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(hosts[:most], ", "), len(hosts)-most)
	}
	return cmp.Or(strings.Join(hosts, ", "), "none")
}
