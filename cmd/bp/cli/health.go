package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/signin"
)

func newHealthCmd(a *app) *cobra.Command {
	var check signin.Check
	var every time.Duration
	var all bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "health [URL]",
		Short: "Check that a profile is still signed in",
		Long: `Loads URL in a background tab, by default the one in the profile's "health" member.

It exits 4 if the page ends on another origin, answers 401 or 403, shows a sign-in form or lacks
the --expect text; without --expect, also if it ends outside the path. A site that is down exits 1, and so
does a page that a visitor with no login could see too, unless --expect is given. Each result is added to a JSON Lines log.`,
		Example: `  bp health example.com/account --expect 'Sign out'
  bp health --all
  bp health --every 30m --on-failure 'mail -s "bp: $BP_HEALTH_STATUS" me@example.com'
  bp health --every 30m --on-failure 'Add-Content alerts.txt $env:BP_HEALTH_STATUS'    # on Windows`,
		Args: asInUsage,
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("every") && every < time.Second {
			return fault.Usage.Errorf("--every must be a second or more, such as 30m")
		}
		check.URL = optionalArg(args, 0)
		check.Mode, check.Timeout, a.timeout = a.mode(), a.timeout, 0 // the deadline is each check's
		return a.runUntimed(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			if all {
				return a.checkAll(ctx, board, check)
			}
			profile, err := board.Profile(a.profile)
			if err != nil {
				return err
			}
			if every > 0 {
				return a.repeatCheck(ctx, board, profile, check, every)
			}
			result, err := check.Run(ctx, board, profile)
			if result.Status == "" {
				return err
			}
			if err != nil && !result.OK {
				a.noticef("%v", err)
			}
			return cmp.Or(a.printHealth(result), result.Err(), err)
		})(cmd, args)
	}
	flags := cmd.Flags()
	flags.StringVar(&check.Expect, "expect", "", "a text that only a signed-in person sees")
	flags.DurationVar(&every, "every", 0, "repeat at this interval, such as 30m, until Ctrl-C")
	flags.StringVar(&check.OnFailure, "on-failure", "", "a shell command to run when the result changes to a failure, or to another kind")
	flags.StringVar(&check.Log, "log", "", "append results to this file, not to the profile's own log")
	flags.BoolVar(&all, "all", false, "check every profile that has a health page, or every one at URL")
	cmd.MarkFlagsMutuallyExclusive("all", "every")
	return cmd
}

// checkAll fails as the worst result does.
func (a *app) checkAll(ctx context.Context, board *switchboard.Board, check signin.Check) error {
	results, err := check.RunAll(ctx, board)
	if err != nil {
		return err
	}
	listing := table{heading: []string{"PROFILE", "STATUS", "SITE", "REASON"}}
	var worst error
	for _, r := range results {
		listing.rows = append(listing.rows, []string{r.Profile, r.Status.Words(), r.Site(), r.Reason})
		if failure := r.Err(); failure != nil && (worst == nil || fault.KindOf(failure) > fault.KindOf(worst)) {
			worst = failure
		}
	}
	if a.json {
		return cmp.Or(a.printJSON(results), worst)
	}
	return cmp.Or(a.printTable(listing), worst)
}

// repeatCheck stays with the profile that it began with, whoever switches meanwhile.
func (a *app) repeatCheck(ctx context.Context, board *switchboard.Board, profile *config.Profile, check signin.Check, every time.Duration) error {
	ticks := time.Tick(every)
	for {
		result, err := check.Run(ctx, board, profile)
		switch {
		case ctx.Err() != nil:
			return nil
		case result.Status == "":
			return err
		case err != nil:
			a.noticef("%v", err)
		}
		if err := a.printHealth(result); err != nil {
			return err
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
		if now, err := board.Reload(); err == nil { // while the config is broken, the last good one serves
			if edited, err := now.Profile(profile.Name); err == nil {
				board, profile = now, edited
			}
		}
	}
}

func (a *app) printHealth(r signin.Result) error {
	return a.result(r, plaintext.Line(fmt.Sprintf("%s  %s  %s  %s  (%s)", r.Time.Local().Format(time.DateTime), r.Profile, r.Status.Words(), r.URL, r.Reason)))
}
