package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/manage"
)

func newAddCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Add a profile to the config",
		Long: `Add a profile to the config, with a free port unless one is given. Nothing is launched.
Each flag sets the config member of its name. Write a secret as '${VAR}', in single quotes:
the config then holds only the variable's name.`,
		Example: `  bp add work
  bp add crawl --headless --browser chromium --viewport 1280x800
  bp add vps --ssh me@vps.example --port 9250`,
		Args: asInUsage,
	}
	addMemberFlags(cmd)
	addTempFlag(cmd)
	cmd.RunE = a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
		members, err := membersFromFlags(cmd.Flags())
		if err != nil {
			return err
		}
		if board, err = a.add(ctx, board, args[0], members...); err != nil {
			return err
		}
		added := board.Config.Find(args[0])
		a.noticef("`bp switch %s` makes it the active one.", added.Name)
		return a.printAdded(added)
	})
	return cmd
}

// printAdded is the result of each command that writes a profile to the config.
func (a *app) printAdded(p *config.Profile) error {
	return a.result(struct {
		Name    string `json:"name"`
		Port    int    `json:"port"`
		DataDir string `json:"data_dir"`
	}{p.Name, p.Port, p.DataDir}, "")
}

func (a *app) add(ctx context.Context, board *switchboard.Board, name string, members ...config.Member) (*switchboard.Board, error) {
	board, err := manage.Add(ctx, board, name, members...)
	if err != nil {
		return nil, err
	}
	if added := board.Config.Find(name); added.IsRemote() {
		a.noticef("Added %s to %s.", name, board.Config.File)
	} else {
		a.noticef("Added %s, on port %d, to %s.", name, added.Port, board.Config.File)
	}
	return board, nil
}
