package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/actionlog"
)

func newLogCmd(a *app) *cobra.Command {
	var all, follow bool
	var count int
	cmd := &cobra.Command{
		Use:   "log [NAME]",
		Short: "Print what was done in a profile's browser, and by whom",
		Long: `Print bp's own actions, the connections and navigations of CDP tools, and what "allow" refused, oldest first.
The log holds nothing that was typed, and no URL's query. With --follow, --json prints one object a line.`,
		Example: `  bp log
  bp log --all -f
  bp log work -n 500 --json`,
		Args: asInUsage,
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			if count < 0 {
				return fault.Usage.Errorf("-n must be a number of entries, or 0 for all")
			}
			profiles, err := a.chosenOrAll(board, args, all)
			if err != nil {
				return err
			}
			var readers []*actionlog.Reader
			for _, profile := range profiles {
				readers = append(readers, &actionlog.Reader{Profile: profile.Name, StateDir: board.StateDir(profile)})
			}
			if follow {
				return a.followLog(ctx, readers, count, all)
			}
			return a.printLog(readers, count, all)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "print the log of every profile")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing entries as they come, until Ctrl-C")
	cmd.Flags().IntVarP(&count, "lines", "n", 100, "how many of the newest entries to print; 0 prints all")
	return cmd
}

// readLogs merges the new entries of several profiles by time, and keeps the newest count unless that is 0.
func readLogs(readers []*actionlog.Reader, count int) ([]actionlog.Entry, error) {
	entries := []actionlog.Entry{}
	for _, reader := range readers {
		more, err := reader.Next(count)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	slices.SortStableFunc(entries, func(a, b actionlog.Entry) int { return a.Time.Compare(b.Time) })
	if count > 0 {
		entries = entries[max(0, len(entries)-count):]
	}
	return entries, nil
}

func (a *app) printLog(readers []*actionlog.Reader, count int, named bool) error {
	entries, err := readLogs(readers, count)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(entries)
	case len(entries) == 0:
		a.noticef("The log is empty.")
	}
	return a.printEntries(entries, named)
}

func (a *app) followLog(ctx context.Context, readers []*actionlog.Reader, count int, named bool) error {
	for ; ; count = 0 {
		entries, err := readLogs(readers, count)
		if err == nil {
			err = a.printEntries(entries, named)
		}
		if err != nil {
			return err
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return nil
		}
	}
}

func (a *app) printEntries(entries []actionlog.Entry, named bool) (err error) {
	for _, entry := range entries {
		switch {
		case a.json:
			err = a.printJSON(entry)
		case named:
			_, err = fmt.Fprintf(a.stdout, "%-12s %s\n", plaintext.Line(entry.Profile), entry)
		default:
			_, err = fmt.Fprintln(a.stdout, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
