package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/looker"
)

func newLookerCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "looker",
		Short:   "Export the rows behind a Looker Studio report",
		Example: "  bp looker export https://lookerstudio.google.com/reporting/REPORT_ID",
		Args:    cobra.NoArgs,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(newLookerExportCmd(a))
	return cmd
}

func newLookerExportCmd(a *app) *cobra.Command {
	var request looker.Request
	cmd := &cobra.Command{
		Use:   "export URL",
		Short: "Write every source of a report to CSV",
		Long: `Write every source on a report's visible pages to CSV, as the profile's account may see it: the raw rows in NAME.csv, and each distinct row with its count in NAME_grouped.csv. The report's filters stay. Earlier files are replaced only by complete ones.

Looker Studio's endpoints are unofficial, and it may refuse viewers without edit rights.`,
		Example: `  bp looker export https://lookerstudio.google.com/reporting/REPORT_ID --out data
  bp looker export https://lookerstudio.google.com/reporting/REPORT_ID --source sales.csv --raw --json`,
		Args: asInUsage,
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			request.URL = args[0]
			return a.exportReport(ctx, board, request)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.OutDir, "out", "", "the folder for the files (default: one named after the report)")
	flags.IntVar(&request.PageSize, "page-size", looker.DefaultPageSize, "how many distinct rows to ask for in one call")
	flags.StringArrayVar(&request.Sources, "source", nil, "export only this data source, by name or id; may be repeated")
	flags.BoolVar(&request.Raw, "raw", false, "write cells exactly as received, even those that a spreadsheet would run as formulas")
	_ = cmd.MarkFlagDirname("out")
	return a.mayLaunch(cmd)
}

func (a *app) exportReport(ctx context.Context, board *switchboard.Board, request looker.Request) error {
	if request.PageSize == 0 {
		return fault.Usage.Errorf("--page-size must be at least 1")
	}
	if err := request.Check(); err != nil {
		return err
	}
	browser, err := a.start(ctx, board)
	if err != nil {
		return err
	}
	const eraseLine = "\r\x1b[K"
	showsBar := isTerminal(a.stderr) && os.Getenv("TERM") != "dumb"
	if showsBar {
		request.Progress = func(progress looker.Progress) {
			width, _, _ := term.GetSize(int(a.stderr.(*os.File).Fd()))
			fmt.Fprint(a.stderr, eraseLine, progressLine(progress, width))
		}
	}
	result, err := looker.Export(ctx, browser.Endpoint, request)
	if showsBar {
		fmt.Fprint(a.stderr, eraseLine)
	}
	switch {
	case err == nil:
		return a.printExport(result)
	case fault.KindOf(err) == fault.SignedOut:
		return fault.SignedOut.Errorf("profile %q is signed out; run `bp login -p %s accounts.google.com`, then export again",
			browser.Profile.Name, plaintext.ShellWord(browser.Profile.Name))
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the export did not finish in %v, so nothing was written; raise --timeout or leave it out", a.timeout)
	default:
		return err
	}
}

// progressLine fits on one line of the terminal, since a wrapped one cannot be redrawn.
func progressLine(progress looker.Progress, width int) string {
	const cells, usualWidth = 20, 80
	if width <= 0 {
		width = usualWidth
	}
	line := progress.Step
	if progress.Total > 0 {
		filled := int(cells * progress.Groups / progress.Total)
		line = fmt.Sprintf("%s%s %3d%%  %s", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), 100*progress.Groups/progress.Total, line)
	} else if progress.Groups > 0 {
		line = fmt.Sprintf("%d groups  %s", progress.Groups, line)
	}
	return runewidth.Truncate(line, width-1, "…")
}

func (a *app) printExport(result looker.Result) error {
	for _, remark := range result.Remarks {
		a.noticef("%s", remark)
	}
	if a.json {
		return a.printJSON(result.Sources)
	}
	listing := table{heading: []string{"SOURCE", "COUNT", "FILE"}}
	for _, source := range result.Sources {
		if source.File != nil {
			listing.rows = append(listing.rows, []string{source.Source, strconv.FormatInt(*source.Rows, 10) + " rows", *source.File})
		}
		listing.rows = append(listing.rows, []string{source.Source, strconv.FormatInt(source.Groups, 10) + " groups", source.GroupedFile})
	}
	return a.printTable(listing)
}
