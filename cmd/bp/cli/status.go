package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bp/switchboard"
)

func newStatusCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show one profile in detail",
		Long:  "Show one profile in detail. Nothing is launched, and the exit code is 0 whatever the state.",
		Example: `  bp status
  bp status work --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Lookup(a.choice(args))
			if err != nil {
				return err
			}
			status := board.Status(ctx, profile)
			board.NoteChanges(profile, status.Changed)
			if status.Browser != nil {
				board.NoteOpenPort(profile, status.Browser.Instance)
			}
			if a.json {
				return a.printJSON(status)
			}
			return a.printTable(table{rows: statusRows(status), tint: tintState})
		}),
	}
}

func statusRows(status switchboard.Status) [][]string {
	rows := [][]string{
		{"profile", status.Name},
		{"state", string(status.State)},
		{"active", yesNo(status.Active)},
		{"endpoint", status.Endpoint},
		{"browser", status.Product},
		{"data folder", status.DataDir},
	}
	if status.PID != 0 {
		rows = append(rows, []string{"pid", strconv.Itoa(status.PID)}, []string{"headless", yesNo(status.Headless)}, []string{"started by bp", yesNo(status.StartedByBP)})
	}
	if status.KeeperPID != 0 {
		rows = append(rows, []string{"keeper pid", strconv.Itoa(status.KeeperPID)})
	}
	rows = append(rows, []string{"needs restart", strings.Join(status.Changed, ", ")}, []string{"error", status.Error})
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
