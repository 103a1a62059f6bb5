package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bp/switchboard"
)

func newListCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"available", "ls"},
		Short:   "List every profile and its state",
		Long: `List every profile in the config's order. A * marks the active one. Nothing is launched.

The states are running, stopped, unreachable, foreign (something else holds the port),
unchecked (looking could cost money or prompt someone) and invalid.`,
		Example: `  bp list
  bp list --json`,
		Args: asInUsage,
		RunE: a.run(a.list),
	}
}

func (a *app) list(ctx context.Context, board *switchboard.Board, _ []string) error {
	statuses := board.List(ctx)
	if len(statuses) == 0 {
		a.noticef("No profiles yet. Make one with `bp switch -c work`, or put them in %s.", board.Config.File)
	}
	summaries, rows := make([]switchboard.Summary, len(statuses)), make([][]string, len(statuses))
	for i, status := range statuses {
		summaries[i] = status.Summary
		rows[i] = []string{mark(status.Active) + " " + status.Name, string(status.State), status.Endpoint, strings.ReplaceAll(status.Error, "\n", " ")}
	}
	if a.json {
		return a.printJSON(summaries)
	}
	return a.printTable(table{heading: []string{"  PROFILE", "STATE", "ENDPOINT"}, rows: rows, tint: tintState})
}

func tintState(column int, text string) colour {
	if column != 1 {
		return plain
	}
	switch switchboard.State(text) {
	case switchboard.Running:
		return green
	case switchboard.Unreachable, switchboard.Foreign:
		return yellow
	case switchboard.Invalid:
		return red
	}
	return plain
}
