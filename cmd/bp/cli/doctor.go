package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/doctor"
)

func newDoctorCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Look for what is wrong, and say how to fix it",
		Long: `Report the browsers found, faults in the config, port conflicts, stale locks, loose permissions and
what takes the disk space, each with its fix. Nothing is launched or deleted.
The exit code is 1 if there is a problem, and 0 if there are at most warnings.`,
		Example: `  bp doctor
  bp doctor --json`,
		Args: asInUsage,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), cmp.Or(a.timeout, switchboard.DefaultTimeout))
			defer cancel()
			findings := doctor.Examine(ctx, paths)
			if ctx.Err() != nil { // a browser that was given no time to answer is not mute
				return fault.Because(ctx.Err(), "the checks did not finish; raise --timeout")
			}
			if err := a.printFindings(findings); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.Problem }) {
				return exitCode(1)
			}
			return nil
		},
	}
}

func (a *app) printFindings(findings []doctor.Finding) error {
	if a.json {
		return a.printJSON(findings)
	}
	report := table{tint: func(_ int, text string) colour {
		return map[doctor.Level]colour{doctor.OK: green, doctor.Warning: yellow, doctor.Problem: red}[doctor.Level(text)]
	}}
	for _, f := range findings {
		if f.Profile != "" {
			f.Message = f.Profile + ": " + f.Message
		}
		report.rows = append(report.rows, []string{string(f.Level), f.Check, f.Message})
		for fix := range strings.Lines(f.Fix) {
			report.rows = append(report.rows, []string{"", "  fix:", strings.TrimSpace(fix)})
		}
	}
	return a.printTable(report)
}
