package cli

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"bp/tui"
)

// home is bare `bp`: the TUI for a person, and the list for a pipe.
func (a *app) home(cmd *cobra.Command, args []string) error {
	// Cobra's own --version needs a template, and with that the linker keeps every method of every library.
	if a.showRelease {
		return a.result(map[string]string{"version": release()}, "bp "+release())
	}
	if a.json || !isTerminal(a.stdin) || !isTerminal(a.stdout) || os.Getenv("TERM") == "dumb" {
		return a.run(a.list)(cmd, args)
	}
	paths, err := a.paths()
	if err != nil {
		return err
	}
	// The renderer wakes for each frame, and with more threads each waking would rouse another. That is a third of an idle screen's cost.
	runtime.GOMAXPROCS(1)
	return tui.Run(cmd.Context(), tui.Options{Paths: paths, Program: thisProgram(), Profile: a.profile, Input: a.stdin, Output: a.stdout})
}
