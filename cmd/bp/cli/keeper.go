package cli

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"bp/switchboard/control"
	"bp/switchboard/keeper"
)

// newKeeperCmd is how bp runs itself as a profile's keeper. It is in no help.
func newKeeperCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    control.Command,
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the command that waits for its report may have been killed
			// A keeper mostly passes small messages from one goroutine to the next. With more threads, each such step would wake another.
			runtime.GOMAXPROCS(1)
			return keeper.Run(cmd.Context(), thisProgram(), a.stdin, a.stdout, a.stderr)
		},
	}
}
