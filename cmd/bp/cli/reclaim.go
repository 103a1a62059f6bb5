package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/manage"
)

func newCleanCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "clean NAME",
		Short:   "Delete a stopped profile's caches; its logins stay",
		Example: "  bp clean work",
		Args:    requiredName,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Profile(args[0])
			if err != nil {
				return err
			}
			freed, err := manage.Clean(ctx, board, profile)
			if err != nil {
				return err
			}
			return a.printFreed(profile.Name, freed)
		}),
	}
}

func newResetCmd(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "reset NAME",
		Short: "Delete all of a stopped profile's data, logins included",
		Long:  "Delete all of a stopped profile's data, logins included, after a question. The profile stays in the config.\nbp does this only in a folder that it created.",
		Example: `  bp reset crawl
  bp reset crawl --yes`,
		Args: requiredName,
		RunE: a.runUntimed(func(ctx context.Context, board *switchboard.Board, args []string) error {
			profile, err := board.Profile(args[0])
			if err != nil {
				return err
			}
			if !yes {
				if err := withDeadline(ctx, func(ctx context.Context) error { return manage.CheckReset(ctx, board, profile) }); err != nil {
					return err
				}
				if err := a.askToErase(ctx, profile); err != nil {
					return err
				}
			}
			return withDeadline(ctx, func(ctx context.Context) error {
				freed, err := manage.Reset(ctx, board, profile)
				if err != nil {
					return err
				}
				return a.printFreed(profile.Name, freed)
			})
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

// requiredName keeps a command that deletes from falling back on the active profile.
func requiredName(cmd *cobra.Command, args []string) error {
	if optionalArg(args, 0) == "" {
		return errors.New("name the profile; this command never assumes the active one")
	}
	return asInUsage(cmd, args)
}

// withDeadline gives one step the usual deadline, in a command that also waits for a person.
func withDeadline(ctx context.Context, step func(context.Context) error) error {
	if _, given := ctx.Deadline(); given {
		return step(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, switchboard.DefaultTimeout)
	defer cancel()
	return step(ctx)
}

func (a *app) askToErase(ctx context.Context, p *config.Profile) error {
	return a.askConsent(ctx, fmt.Sprintf("delete every login of %q, and all else in %s", p.Name, p.DataDir))
}

// askConsent fails unless a person at a terminal agrees to the deed.
func (a *app) askConsent(ctx context.Context, deed string) error {
	if !isTerminal(a.stdin) || !isTerminal(a.stderr) {
		return fault.Usage.Errorf("this would %s, and there is no terminal to ask on; pass --yes to go ahead", deed)
	}
	fmt.Fprintf(a.stderr, "This will %s. Go ahead? [y/N] ", plaintext.Line(deed))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(a.stderr)
		return ctx.Err()
	case answer := <-typed:
		if answer != "y" && answer != "yes" {
			return errors.New("nothing was changed")
		}
		return nil
	}
}
