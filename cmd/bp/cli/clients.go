package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"bp/switchboard"
	"bp/switchboard/control"
)

func newClientsCmd(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "clients [NAME]",
		Short: "List who is using a profile's browser",
		Long:  "List who is using a profile's browser: CDP tools, sessions, MCP servers and live views. Nothing is launched.",
		Example: `  bp clients
  bp clients --all --json`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profiles, err := a.chosenOrAll(board, args, all)
			if err != nil {
				return err
			}
			clients := []control.Client{}
			for _, profile := range profiles {
				more, err := board.Keeper(profile).Clients(ctx)
				if err != nil {
					return err
				}
				clients = append(clients, more...)
			}
			return a.printClients(clients)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the clients of every profile")
	return cmd
}

func (a *app) printClients(clients []control.Client) error {
	if a.json {
		return a.printJSON(clients)
	}
	if len(clients) == 0 {
		a.noticef("Nobody is connected through bp.")
		return nil
	}
	listing := table{heading: []string{"PROFILE", "KIND", "NAME", "PID", "FOR", "TABS"}}
	for _, client := range clients {
		pid := "-"
		if client.PID != 0 {
			pid = strconv.Itoa(client.PID)
		}
		connected := time.Since(client.Since).Round(time.Second)
		listing.rows = append(listing.rows, []string{client.Profile, string(client.Kind), client.Name, pid, connected.String(), strconv.Itoa(len(client.Tabs))})
	}
	return a.printTable(listing)
}
