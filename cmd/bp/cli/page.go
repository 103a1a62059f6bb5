package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard"
)

const targetHelp = "TARGET is a ref from `bp snapshot`, such as @e12, or a CSS selector that matches exactly one element."

// openPage is the tab that a page command works in.
type openPage struct {
	*page.Tab
	profile string
}

// inPage gives a command --tab, and runs do in the tab that it means.
func (a *app) inPage(cmd *cobra.Command, use switchboard.Use, do func(ctx context.Context, tab openPage, args []string) error) *cobra.Command {
	var idPrefix string
	cmd.Flags().StringVar(&idPrefix, "tab", "", "work in this tab, not the session's current one")
	cmd.RunE = a.run(func(ctx context.Context, board *switchboard.Board, args []string) (err error) {
		session := switchboard.Session{Name: a.session}
		defer session.Close()
		if profile, err := board.Profile(a.profile); err == nil && idPrefix == "" && a.mode() == switchboard.AsConfigured {
			if tab := session.Resume(ctx, board, profile, use); tab != nil {
				return do(ctx, openPage{tab, profile.Name}, args)
			}
		}
		var browser *switchboard.Browser
		if use == switchboard.Opening {
			browser, err = a.startOrFirst(ctx, board, a.profile)
		} else {
			browser, err = a.connect(ctx, board)
		}
		if err != nil {
			return err
		}
		tab, err := session.Page(ctx, board, browser, idPrefix, use)
		if err != nil {
			return err
		}
		return do(ctx, openPage{tab, browser.Profile.Name}, args)
	})
	return cmd
}

// acceptFlag is --accept[=TEXT].
type acceptFlag struct{ page.Answer }

// noText is what a bare --accept passes, and what the help shows.
const noText = "<text>"

func (*acceptFlag) String() string { return "" }
func (*acceptFlag) Type() string   { return "" }

func (f *acceptFlag) Set(text string) error {
	if f.Accept = true; text != noText {
		f.Text = &text
	}
	return nil
}

func addAcceptFlag(cmd *cobra.Command) *acceptFlag {
	var accept acceptFlag
	cmd.Flags().VarPF(&accept, "accept", "", "accept a confirm, prompt or leave-page dialog; the text answers a prompt").NoOptDefVal = noText
	return &accept
}

// action makes a command that performs one action and reports what that caused.
func (a *app) action(cmd *cobra.Command, use switchboard.Use, build func(args []string) (page.Action, error)) *cobra.Command {
	return a.actionWithResult(cmd, use, build, func(tab openPage, outcome page.Outcome) error { return a.printOutcome(tab, outcome, "") })
}

func (a *app) actionWithResult(cmd *cobra.Command, use switchboard.Use, build func(args []string) (page.Action, error), result func(openPage, page.Outcome) error) *cobra.Command {
	accept := addAcceptFlag(cmd)
	var action page.Action
	// Before the deadline starts and before any browser does: it may wait for standard input, or find bad usage.
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		action, err = build(args)
		return err
	}
	return a.inPage(cmd, use, func(ctx context.Context, tab openPage, _ []string) error {
		outcome, err := tab.Do(ctx, action, accept.Answer)
		if a.reportOutcome(tab, outcome); err != nil {
			return fmt.Errorf("%s: %w", tab.profile, err)
		}
		return result(tab, outcome)
	})
}

func (a *app) reportOutcome(tab openPage, outcome page.Outcome) {
	if report := outcome.String(); report != "" {
		a.noticef("%s: %s", tab.profile, strings.ReplaceAll(report, "\n", "\n  "))
	}
}

func (a *app) printOutcome(tab openPage, outcome page.Outcome, text string) error {
	return a.result(struct {
		Profile string `json:"profile"`
		Tab     string `json:"tab"`
		page.Outcome
	}{tab.profile, tab.ID, outcome}, text)
}

// argumentOrStdin reads standard input for "-", without the line break that ends it.
func (a *app) argumentOrStdin(argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	data, err := io.ReadAll(io.LimitReader(a.stdin, page.MaxValueBytes+1))
	if len(data) > page.MaxValueBytes {
		return "", fault.Usage.Errorf("standard input is over the limit of %d MB", page.MaxValueBytes>>20)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r"), err
}

func optionalArg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}
