package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/internal/plaintext"
	"bp/switchboard"
)

func newEvalCmd(a *app) *cobra.Command {
	return a.actionWithResult(&cobra.Command{
		Use:   "eval JS",
		Short: "Run JavaScript in the page, and print the result",
		Long: `Run JavaScript in the page, as the DevTools console does, and await the result. A string is printed bare and anything else as JSON. An exception fails.
A JS of - is read from standard input.`,
		Example: `  bp eval document.title
  bp eval '(await fetch("/api/me")).json()'`,
		Args: asInUsage,
	}, switchboard.Reading, func(args []string) (page.Action, error) {
		script, err := a.argumentOrStdin(args[0])
		return page.Eval{Script: script}, err
	}, func(_ openPage, outcome page.Outcome) (err error) {
		if a.json {
			return a.printJSON(outcome.Value)
		}
		if outcome.Value != nil {
			_, err = fmt.Fprintln(a.stdout, plaintext.Block(outcome.ValueText()))
		}
		return err
	})
}
