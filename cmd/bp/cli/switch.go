package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"bp/switchboard"
)

func newSwitchCmd(a *app) *cobra.Command {
	var create bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "switch NAME",
		Short: "Start or find a profile's browser, and make it the active one",
		Long: `Start or find a profile's browser, make it the active one, and print its endpoint.
If that fails, the active profile stays as it was. NAME "-" is the previous profile.`,
		Example: `  bp switch work
  bp switch -c personal    # add the profile first
  bp switch -`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			if create {
				var err error
				if board, err = a.addForSwitch(ctx, board, args[0]); err != nil {
					return err
				}
			}
			switched, err := board.Switch(ctx, args[0], a.mode())
			if err != nil {
				return err
			}
			name := switched.Profile.Name
			a.noticef("Switched to %s%s.", name, launchNote(switched.Browser))
			if switched.Moved > 0 {
				a.noticef("Moved %d switchboard connection%s.", switched.Moved, map[bool]string{true: "s"}[switched.Moved > 1])
			}
			if pinned := os.Getenv("BP_PROFILE"); pinned != "" && pinned != name {
				a.noticef("BP_PROFILE is set, so commands in this shell still use %s; unset it to follow the switch.", pinned)
			} else if claimant, folder, _ := board.FolderProfile(); pinned == "" && claimant != nil && claimant.Name != name {
				a.noticef(`Commands in %s still use %s, since that folder is in its "folders"; pass -p %s there.`, folder, claimant.Name, name)
			}
			return a.printEndpoint(switched.Browser)
		}),
	})
	cmd.Flags().BoolVarP(&create, "create", "c", false, "add the profile first; with --headless, as a headless one")
	return cmd
}

func newDisconnectCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "disconnect",
		Aliases: []string{"off"},
		Short:   "Forget the active profile; its browser runs on",
		Example: "  bp disconnect",
		Args:    asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			was, err := board.Disconnect(ctx)
			if err != nil {
				return err
			}
			if was == "" {
				a.noticef("No profile was active.")
			} else {
				a.noticef("Disconnected from %s; its browser was left as it is.", was)
			}
			return a.result(map[string]string{"disconnected": was}, "")
		}),
	}
}

func launchNote(browser *switchboard.Browser) string {
	switch {
	case !browser.Launched:
		return ""
	case browser.Instance.Headless:
		return " (started headless)"
	}
	return " (started with a window)"
}

// printEndpoint leaves secrets out; `bp cdp-url` gives an address that works without them.
func (a *app) printEndpoint(browser *switchboard.Browser) error {
	return a.result(struct {
		Name     string `json:"name"`
		Endpoint string `json:"endpoint"`
	}{browser.Profile.Name, browser.String()}, browser.String())
}
