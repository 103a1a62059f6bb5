package cli

import (
	"cmp"

	"github.com/segmentio/encoding/json"
	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard/verbs"
)

func newBatchCmd(a *app) *cobra.Command {
	var quiet bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "batch [COMMAND]...",
		Short: "Run several page and tab commands in one call",
		Long: `Run page and tab commands in order: one for each argument, or one for each line of standard input, quoted as in a shell.
All are checked first. The batch stops at the first failure, with that step's exit code, and says which steps ran.
The page's changes are reported once, after the last action.`,
		Example: `  bp batch 'fill e1 ann@example.com' 'click e3' 'wait --text Welcome'
  cat steps.txt | bp batch --json`,
		RunE: func(cmd *cobra.Command, lines []string) error {
			client, err := a.client(cmd.Context())
			if err != nil {
				return err
			}
			client.Quiet = quiet
			if len(lines) == 0 {
				if isTerminal(a.stdin) {
					return fault.Usage.Errorf("give the commands as arguments, or on standard input")
				}
				text, err := client.ReadStdin()
				if err != nil {
					return err
				}
				lines = verbs.BatchLines(text)
			}
			steps, err := client.Batch(cmd.Context(), lines)
			if len(steps) == 0 {
				return err
			}
			printErr := a.printBatch(client, steps)
			return cmp.Or(err, printErr)
		},
	})
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "leave the page's content out of the reports")
	return cmd
}

func (a *app) printBatch(client *verbs.Client, steps []verbs.BatchStep) error {
	type row struct {
		Command string          `json:"command"`
		OK      bool            `json:"ok"`
		Result  json.RawMessage `json:"result"`
		Error   string          `json:"error"`
	}
	rows := make([]row, len(steps))
	for i, step := range steps {
		a.printRemarks(client, &step.Result)
		rows[i] = row{Command: step.Shown(), OK: step.Error == nil, Result: json.RawMessage("null")}
		switch {
		case step.Error != nil:
			rows[i].Error = step.Error.Text
		case !a.json:
			if err := a.printResult(&step.Result); err != nil {
				return err
			}
		case step.Data != nil:
			rows[i].Result = step.Data
		}
	}
	if a.json {
		return a.printJSON(rows)
	}
	return nil
}
