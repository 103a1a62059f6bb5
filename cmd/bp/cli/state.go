package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin"
)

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
	var plain, yes bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "save FILE",
		Short: "Save cookies, localStorage and IndexedDB, encrypted",
		Long: `Saves the cookies and every origin's localStorage and IndexedDB, encrypted with age: by BP_ENCRYPTION_KEY
(an age key or a passphrase), else by a key that bp makes once. Google's are left out unless --site
names them, since a copy can sign the original out.`,
		Example: `  bp state save logins.age
  bp state save --site example.com --plain auth.json    # for Playwright`,
		Args: namedFile(0),
		RunE: a.runLong(func(ctx context.Context, board *switchboard.Board, args []string) error {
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
			if len(sites) > 0 && state.IsEmpty() {
				return fmt.Errorf("%s holds nothing for %s, so nothing was saved; `bp accounts` lists its sites", browser.Profile.Name, strings.Join(sites, ", "))
			}
			if old, err := os.Stat(args[0]); err == nil && old.Size() > 0 && old.Mode().IsRegular() && state.IsEmpty() && !yes {
				if err := a.askConsent(ctx, fmt.Sprintf("replace %s with an empty state, since %s has no login to save", args[0], browser.Profile.Name)); err != nil {
					return err
				}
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
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "replace the file even if there is no login to save")
	return cmd
}

func newStateLoadCmd(a *app) *cobra.Command {
	var sites []string
	var yes bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "load FILE",
		Short: "Load saved state or a file of cookies, in place of what its sites have now",
		Long: `Loads a file in place of what its sites have now: bp's own, Playwright's storage state, a cookies.txt,
or the JSON list of cookies that a browser extension or Puppeteer wrote. It names whatever it leaves out.`,
		Example: `  bp state load logins.age
  bp state load --yes --site example.com auth.json`,
		Args: asInUsage,
		RunE: a.runLong(func(ctx context.Context, board *switchboard.Board, args []string) error {
			scope, err := savedstate.Only(sites)
			if err != nil {
				return err
			}
			whole, err := savedstate.Read(args[0], board.StateKeys())
			if err != nil {
				return err
			}
			state := whole.Narrow(scope)
			if len(sites) > 0 && state.IsEmpty() {
				return fmt.Errorf("%s holds nothing for %s; it has %s", args[0], strings.Join(sites, ", "), savedstate.SomeOf(whole.Hosts()))
			}
			browser, err := a.start(ctx, board)
			if err != nil {
				return err
			}
			if !yes {
				hosts, err := board.StateSource(browser).AtRisk(ctx, state.Unexpired())
				if err == nil && len(hosts) > 0 {
					err = a.askConsent(ctx, fmt.Sprintf("replace the cookies and storage that %s has for %s", browser.Profile.Name, savedstate.SomeOf(hosts)))
				}
				if err != nil {
					return err
				}
			}
			if state, err = signin.LoadState(ctx, board, browser, state); err != nil {
				return err
			}
			return a.reportState(state, args[0], fmt.Sprintf("Loaded %s into %s.", describeState(state), browser.Profile.Name))
		}),
	})
	cmd.Flags().StringSliceVar(&sites, "site", nil, "load only this site and its subdomains; may be repeated")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "overwrite cookies and storage without asking")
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
	return count(len(state.Cookies), "cookie") + " and the storage of " + count(len(state.Origins), "origin")
}
