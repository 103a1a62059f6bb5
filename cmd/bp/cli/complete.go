package cli

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bp/devtools"
	"bp/internal/plaintext"
	"bp/internal/secrets"
	"bp/launcher/browsers"
	"bp/switchboard"
	"bp/switchboard/config"
)

// completionTimeout keeps a mute browser from freezing the shell.
const completionTimeout = time.Second

// prepareCompletion does nothing for other command lines, so that they do not pay for it.
func (a *app) prepareCompletion(root *cobra.Command, args []string) {
	if len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		a.teachCompletion(root)
		root.SetErr(io.Discard) // PowerShell would show cobra's debugging line
	}
}

// teachCompletion tells each command what its arguments and flags can be, going by its usage line:
// NAME is a profile, TAB a tab, and only FILE and COMMAND fall back on file names.
func (a *app) teachCompletion(cmd *cobra.Command) {
	_, usage, _ := strings.Cut(cmd.Use, " ")
	switch {
	case cmd.ValidArgsFunction != nil || cmd.ValidArgs != nil || cmd.HasSubCommands():
	case strings.Contains(usage, "NAME") && cmd.Name() != "add":
		cmd.ValidArgsFunction = a.completeNameArgument
	case strings.Contains(usage, "TAB"):
		cmd.ValidArgsFunction = a.completeTabArgument
	case !strings.Contains(usage, "FILE") && !strings.Contains(usage, "COMMAND"):
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	var kinds []string
	for _, kind := range browsers.Kinds() {
		kinds = append(kinds, string(kind))
	}
	for flag, complete := range map[string]cobra.CompletionFunc{
		"profile": a.completeProfile, "tab": a.completeTab, "session": cobra.NoFileCompletions, "timeout": cobra.NoFileCompletions,
		"browser":      cobra.FixedCompletions(kinds, cobra.ShellCompDirectiveNoFileComp),
		"keep":         cobra.FixedCompletions([]string{string(config.KeepAll), string(config.KeepState), string(config.KeepNothing)}, cobra.ShellCompDirectiveNoFileComp),
		"color":        cobra.FixedCompletions(config.ColorNames(), cobra.ShellCompDirectiveNoFileComp),
		"color-scheme": cobra.FixedCompletions([]string{"light", "dark"}, cobra.ShellCompDirectiveNoFileComp),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails where the command has no such flag, or inherits it
	}
	for _, sub := range cmd.Commands() {
		a.teachCompletion(sub)
	}
}

func (a *app) completeNameArgument(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 || cmd.Flags().Changed("create") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeProfile(cmd, args, typed)
}

// completeProfile reads the config, and asks no browser.
func (a *app) completeProfile(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if config.IsPath(typed) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	var names []cobra.Completion
	if board, err := a.board(); err == nil {
		names = slices.DeleteFunc(board.Config.Names(), func(name string) bool { return !isWord(name) || !strings.HasPrefix(name, typed) })
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeTabArgument(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 && !strings.Contains(cmd.Use, "TAB...") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeTab(cmd, args, typed)
}

// completeTab offers the chosen profile's tabs by id, with their titles.
func (a *app) completeTab(cmd *cobra.Command, named []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const idLength, titleLength = 8, 200
	var offers []cobra.Completion
	for _, tab := range a.tabsToComplete(cmd.Context()) {
		id := tab.ID
		if len(typed) <= idLength {
			id = id[:min(len(id), idLength)]
		}
		if isWord(id) && strings.HasPrefix(id, typed) && !slices.Contains(named, id) {
			title := secrets.Title(tab.Title)
			offers = append(offers, cobra.CompletionWithDesc(id, plaintext.Line(title[:min(len(title), titleLength)])))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) tabsToComplete(ctx context.Context) []devtools.Target {
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	board, err := a.board()
	if err != nil {
		return nil
	}
	profile, err := board.Profile(a.profile)
	if err != nil {
		return nil
	}
	status := board.Status(ctx, profile)
	if status.State != switchboard.Running {
		return nil
	}
	tabs, _ := status.Browser.Tabs(ctx)
	return tabs
}

// isWord reports whether a shell would take text as it stands. bash expands what it is offered.
func isWord(text string) bool {
	return config.CheckName(text) == nil
}
