package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/signin"
)

func newListCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"available", "ls"},
		Short:   "List every profile and its state",
		Long: `List every profile in the config's order, with its colour, last health check and note.
A * marks the active one. Nothing is launched.

The states are running, stopped, unreachable, foreign (something else holds the port),
unchecked (looking could cost money or prompt someone) and invalid.`,
		Example: `  bp list
  bp list --json`,
		Args: asInUsage,
		RunE: a.run(a.list),
	}
}

// listed is a profile in the list's JSON.
type listed struct {
	switchboard.Summary
	Color string `json:"color"`
	Note  string `json:"note"`
	// Login is null until a health check has run.
	Login *lastLogin `json:"login"`
}

type lastLogin struct {
	Status signin.Status `json:"status"`
	Site   string        `json:"site"`
	Time   time.Time     `json:"time"`
	URL    string        `json:"url"`
	Reason string        `json:"reason"`
}

func (a *app) list(ctx context.Context, board *switchboard.Board, _ []string) error {
	statuses := board.List(ctx)
	if len(statuses) == 0 {
		a.noticef("No profiles yet. Make one with `bp switch -c work`, or put them in %s.", board.Config.File)
	}
	profiles, rows := make([]listed, len(statuses)), make([][]string, len(statuses))
	for i, status := range statuses {
		p, login := status.Profile, ""
		profiles[i] = listed{Summary: status.Summary, Color: p.Color.Name, Note: p.Note}
		if last, ok := signin.LastResult(board, p); ok {
			profiles[i].Login = &lastLogin{Status: last.Status, Site: last.Site(), Time: last.Time, URL: last.URL, Reason: last.Reason}
			login = fmt.Sprintf("%s: %s, %s ago", last.Site(), last.Status.Words(), last.Age(time.Now()))
		}
		rows[i] = []string{mark(status.Active) + " " + status.Name, string(status.State), status.Endpoint, p.Color.Name, login, p.Note, strings.ReplaceAll(status.Error, "\n", " ")}
	}
	if a.json {
		return a.printJSON(profiles)
	}
	const colorColumn = 3
	tint := func(column int, text string) colour {
		if at := slices.IndexFunc(statuses, func(s switchboard.Status) bool { return s.Profile.Color.Name == text }); column == colorColumn && at >= 0 {
			c := statuses[at].Profile.Color
			return colour(fmt.Sprintf("38;2;%d;%d;%d", c.R, c.G, c.B))
		}
		return tintState(column, text)
	}
	return a.printTable(table{heading: []string{"  PROFILE", "STATE", "ENDPOINT", "COLOR", "LOGIN", "NOTE"}, rows: rows, tint: tint})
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
