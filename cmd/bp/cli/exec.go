package cli

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
)

func newExecCmd(a *app) *cobra.Command {
	var follow bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "exec -- COMMAND [ARG...]",
		Short: "Run a command with the variables of `bp env`",
		Long: `Start the profile's browser if need be, and run a command with the variables of ` + "`bp env`" + `.
The command gets bp's streams and signals, and its exit code is bp's. --timeout bounds only the start.`,
		Example: `  bp exec -p work -- node script.js
  bp exec --follow -- npx @playwright/mcp`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			program, err := exec.LookPath(args[0])
			if err != nil {
				return fault.Usage.Wrap(err)
			}
			variables, err := a.toolVariables(ctx, board, true, follow)
			if err != nil {
				return err
			}
			env := os.Environ()
			for _, v := range variables {
				env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, v.name+"=") })
				if v.value != "" {
					env = append(env, v.name+"="+v.value)
				}
			}
			return become(program, args, env)
		}),
	})
	cmd.Flags().SetInterspersed(false)
	a.mayFollow(cmd, &follow)
	return cmd
}
