package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
)

func newSwitchCmd(a *app) *cobra.Command {
	var create bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:     "switch [NAME]",
		Aliases: []string{"use"},
		Short:   "Start or find a profile's browser, and make it the active one",
		Long: `Start or find a profile's browser, make it the active one, and print its endpoint.
If that fails, the active profile stays as it was. NAME "-" is the previous profile.
On a terminal it also brings the window to the front, and with no NAME it offers a list.`,
		Example: `  bp switch work
  bp switch -c personal    # add the profile first
  bp switch -`,
		Args: asInUsage,
	})
	cmd.Flags().BoolVarP(&create, "create", "c", false, "add the profile first; with --headless, as a headless one")
	port := cmd.Flags().Int("port", 0, "with --create, the new profile's port (default: a free one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var members []config.Member
		if a.headless {
			members = append(members, config.Member{Name: "headless", Value: true})
		}
		if cmd.Flags().Changed("port") {
			members = append(members, config.Member{Name: "port", Value: *port})
		}
		name := optionalArg(args, 0)
		switch {
		case cmd.Flags().Changed("port") && !create:
			return fault.Usage.Errorf("--port needs --create; `bp set NAME --port %d` changes the port of a profile that exists", *port)
		case name == "" && create:
			return fault.Usage.Errorf("NAME is missing; write `bp switch -c NAME`")
		case name == "":
			if name, err = a.pickProfile(); err != nil { // before the deadline starts
				return err
			}
		}
		return a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			if create {
				if board, err = a.add(ctx, board, name, members...); err != nil {
					return err
				}
			}
			board.PersonAsks = true
			return a.switchTo(ctx, board, name)
		})(cmd, args)
	}
	return cmd
}

func (a *app) switchTo(ctx context.Context, board *switchboard.Board, choice string) error {
	switched, err := board.Placing(a.placement()).Switch(ctx, choice, a.mode())
	if err != nil {
		return err
	}
	name := switched.Profile.Name
	a.noticef("Switched to %s%s.", name, launchNote(switched.Browser))
	if a.atTerminal() {
		board.ShowSwitched(ctx, switched)
	}
	if switched.Closed > 0 {
		a.noticef("%s", switched.ClosedNote())
	}
	if pinned := os.Getenv("BP_PROFILE"); pinned != "" && pinned != name {
		a.noticef("BP_PROFILE is set, so commands in this shell still use %s; unset it to follow the switch.", pinned)
	} else if claimant, folder, _ := board.FolderProfile(); pinned == "" && claimant != nil && claimant.Name != name {
		a.noticef(`Commands in %s still use %s, since that folder is in its "folders"; pass -p %s there.`, folder, claimant.Name, name)
	}
	return a.printEndpoint(switched.Browser)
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
