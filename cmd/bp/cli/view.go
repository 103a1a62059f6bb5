package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/liveview"
	"bp/switchboard/signin"
)

func newViewCmd(a *app) *cobra.Command {
	var opts signin.ViewOptions
	var all bool
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use:   "view",
		Short: "Watch and drive the browser's tabs from another browser",
		Long: `Serves a live view on loopback, until you press Done there or Ctrl-C here. It follows the current tab
of --session, else of the session that acted last, and lists the other tabs. Watching changes no page.
The link is the first line of standard output. Whoever has it can drive the browser.`,
		Example: `  bp view
  bp view --all
  bp view --port 9600 --tab 3F2A`,
		Args: cobra.MatchAll(asInUsage, portInRange(&opts.Port)),
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			if cmd.Flags().Changed("session") || os.Getenv("BP_SESSION") != "" {
				opts.Session = a.session
			}
			view, subject, err := a.serveView(ctx, board, opts, all)
			if err != nil {
				return err
			}
			a.announceView(view, "Open that link to see "+subject+". Press Done there, or Ctrl-C here, to end the view.")
			if a.json {
				err = a.printJSON(map[string]any{"url": view.URL(), "port": view.Port()})
			}
			select {
			case <-view.Done():
			case <-ctx.Done():
			}
			view.Close()
			finishing, cancel := board.ToFinish(ctx)
			defer cancel()
			return cmp.Or(err, view.Ending().Err(), signin.PersistRunning(finishing, board, view.Used()))
		}),
	}
	cmd.Flags().StringVar(&opts.Tab, "tab", "", "show this tab, by its id or the start of it")
	cmd.Flags().BoolVar(&all, "all", false, "show every running profile, with the log")
	cmd.MarkFlagsMutuallyExclusive("tab", "all")
	addViewPort(cmd, &opts.Port)
	return cmd
}

func (a *app) serveView(ctx context.Context, board *switchboard.Board, opts signin.ViewOptions, all bool) (view *liveview.Server, subject string, err error) {
	ctx, cancel := context.WithTimeout(ctx, switchboard.DefaultTimeout)
	defer cancel()
	if all {
		view, err = signin.ViewAll(ctx, board, opts)
		return view, "every running profile", err
	}
	browser, err := a.connect(ctx, board)
	if err != nil {
		return nil, "", err
	}
	view, err = signin.View(ctx, board, browser, opts)
	return view, browser.Profile.Name, err
}

func addViewPort(cmd *cobra.Command, port *int) {
	cmd.Flags().IntVar(port, "port", 0, fmt.Sprintf("the live view's port (default %d, or the next free one)", liveview.DefaultPort))
}

func portInRange(port *int) cobra.PositionalArgs {
	return func(*cobra.Command, []string) error {
		if *port < 0 || *port > 65535 {
			return fault.Usage.Errorf("--port must be from 1 to 65535")
		}
		return nil
	}
}

// announceView prints the link first. Under --json, standard output is kept for the one value.
func (a *app) announceView(view *liveview.Server, instruction string) {
	if a.json {
		a.noticef("%s", view.URL())
	} else {
		fmt.Fprintln(a.stdout, view.URL())
	}
	if command := tunnelCommand(os.Getenv("SSH_CONNECTION"), view.Port()); command != "" {
		a.noticef("You are on SSH, so first run this on your own computer:\n  %s", command)
	}
	a.noticef("%s", instruction)
}

// tunnelCommand is the ssh line that reaches a port here, given "CLIENT PORT SERVER PORT" from sshd.
func tunnelCommand(connection string, port int) string {
	ends := strings.Fields(connection)
	if len(ends) != 4 {
		return ""
	}
	destination := ends[2]
	if me, err := user.Current(); err == nil {
		destination = me.Username + "@" + destination
	}
	if ends[3] != "22" {
		destination = "-p " + ends[3] + " " + destination
	}
	return fmt.Sprintf("ssh -L %d:127.0.0.1:%[1]d -N %s", port, destination)
}
