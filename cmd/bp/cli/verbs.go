package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/spf13/cobra"

	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/verbs"
)

// newVerbCmd makes the command for a page or tab verb.
func newVerbCmd(a *app, verb *verbs.Verb) *cobra.Command {
	command := verb.Command()
	cmd := &cobra.Command{
		Use: command.Usage(), Aliases: verb.Aliases, Short: verb.Short, Long: verb.Long, Example: verb.Example,
		Args: func(cmd *cobra.Command, args []string) error {
			if err := command.SetArguments(args); err != nil {
				return cmp.Or(asInUsage(cmd, args), err) // that one knows the common slips of a shell
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(cmd.Context())
			if err != nil {
				return err
			}
			result, err := client.Run(cmd.Context(), command)
			if result == nil {
				return err
			}
			a.printRemarks(client, result)
			if err != nil && result.Tab != "" {
				return fmt.Errorf("%s: %w", client.Reached().Name, err)
			} else if err != nil {
				return err
			}
			return a.printResult(result)
		},
	}
	command.AddFlags(cmd.Flags())
	if verb.Launches {
		a.mayLaunch(cmd)
	}
	return cmd
}

func (a *app) client(ctx context.Context) (*verbs.Client, error) {
	board, err := a.board()
	if err != nil {
		return nil, err
	}
	board.Server().Revive(ctx)
	return &verbs.Client{
		Board: board, Session: a.session, Timeout: a.timeout, JSON: a.json,
		Path: filepath.Abs, Stdin: a.stdin, Stdout: a.stdout, Terminal: isTerminal(a.stdout),
		Confirm:     func(deed string) error { return a.askConsent(ctx, deed) },
		AskPassword: a.passwordPrompt(ctx),
		Profile: func(ctx context.Context, mayAdd bool) (*config.Profile, error) {
			if mayAdd {
				return board.ProfileOrFirst(ctx, a.profile)
			}
			return board.Profile(a.profile)
		},
		Start: func(ctx context.Context, profile *config.Profile) (*switchboard.Browser, error) {
			return board.Start(ctx, profile, a.mode())
		},
	}, nil
}

// printRemarks writes to standard error all that a command has to say apart from its result.
func (a *app) printRemarks(client *verbs.Client, result *verbs.Result) {
	var lines, report []string
	for _, notice := range result.Notices {
		lines = append(lines, notice.Text)
	}
	for _, line := range result.Report {
		report = append(report, line.Text)
	}
	if len(report) > 0 {
		lines = append(lines, client.Reached().Name+": "+strings.ReplaceAll(strings.Join(report, "\n"), "\n", "\n  "))
	}
	if result.Changes != nil {
		lines = append(lines, result.Changes.Text)
	}
	if len(lines) > 0 {
		a.noticef("%s", strings.Join(lines, "\n"))
	}
}

func (a *app) printResult(result *verbs.Result) error {
	switch {
	case a.json && result.Data != nil:
		return a.printJSON(json.RawMessage(result.Data))
	case a.json: // the verb has written a file there
		return nil
	case result.Table != nil:
		return a.printTable(table{heading: result.Table.Heading, rows: result.Table.Rows})
	}
	_, err := io.WriteString(a.stdout, plaintext.Block(result.Text))
	return err
}

func optionalArg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}
