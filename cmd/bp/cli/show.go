package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

func newShowCmd(a *app) *cobra.Command {
	return a.mayLaunch(&cobra.Command{
		Use:   "show [NAME] [URL]",
		Short: "Bring a profile's window to the front, and open a web address in it",
		Long: `Start a profile's browser if need be, and bring its window to the front. The active profile stays as it is.
URL opens in a new tab that no session holds. It must be an http or https address, so this command is safe as a link handler.`,
		Example: `  bp show work
  bp show work mail.example.com
  bp show https://example.com    # in the profile that bp current names`,
		Args: asInUsage,
		RunE: a.run(a.show),
	})
}

func (a *app) show(ctx context.Context, board *switchboard.Board, args []string) (err error) {
	var address string
	if len(args) == 2 || len(args) == 1 && looksLikeAddress(args[0]) && board.Config.Find(args[0]) == nil {
		if address, err = switchboard.WebAddress(args[len(args)-1]); err != nil {
			return err
		}
		args = args[:len(args)-1]
	}
	profile, err := board.Profile(a.choice(args))
	if err != nil {
		return err
	}
	browser, tab, err := board.Show(ctx, profile, a.mode(), address)
	if err != nil {
		return err
	}
	a.noticef("Showing %s%s.", profile.Name, launchNote(browser))
	return a.result(struct {
		Name string `json:"name"`
		Tab  string `json:"tab,omitempty"`
	}{profile.Name, tab}, "")
}

// looksLikeAddress is true for a path too, which is then refused, so that no link can name a data folder.
func looksLikeAddress(arg string) bool {
	return config.CheckName(arg) != nil || strings.Contains(arg, ".")
}

// atTerminal reports whether a person has typed the command.
func (a *app) atTerminal() bool { return isTerminal(a.stdout) || isTerminal(a.stderr) }

// placement is for a command whose purpose is to start a browser. Only a person's own command takes the keyboard.
func (a *app) placement() devtools.Placement {
	if a.atTerminal() {
		return devtools.InFront
	}
	return devtools.Unfocused
}
