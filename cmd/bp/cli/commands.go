package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

type command struct {
	name  string
	build func(*app) *cobra.Command
}

// groups lists every command in the order of the help.
var groups = []struct {
	title    string
	commands []command
}{
	{"Profiles", []command{
		{"list", newListCmd},
		{"switch", newSwitchCmd},
		{"disconnect", newDisconnectCmd},
		{"current", newCurrentCmd},
		{"status", newStatusCmd},
		{"start", newStartCmd},
		{"stop", newStopCmd},
		{"restart", newRestartCmd},
		{"version", newVersionCmd},
	}},
	{"Tabs", []command{
		{"tabs", newTabsCmd},
		{"open-tab", newOpenTabCmd},
		{"activate-tab", newActivateTabCmd},
		{"close-tab", newCloseTabCmd},
	}},
	{"Pages", []command{
		{"open", newOpenCmd},
		{"back", newBackCmd},
		{"forward", newForwardCmd},
		{"reload", newReloadCmd},
		{"snapshot", newSnapshotCmd},
		{"find", newFindCmd},
		{"text", newTextCmd},
		{"click", newClickCmd},
		{"fill", newFillCmd},
		{"press", newPressCmd},
		{"hover", newHoverCmd},
		{"scroll", newScrollCmd},
		{"drag", newDragCmd},
		{"upload", newUploadCmd},
		{"download", newDownloadCmd},
		{"dismiss", newDismissCmd},
		{"wait", newWaitCmd},
		{"screenshot", newScreenshotCmd},
		{"pdf", newPDFCmd},
		{"eval", newEvalCmd},
	}},
	{"Sign-in", []command{
		{"login", newLoginCmd},
		{"view", newViewCmd},
		{"accounts", newAccountsCmd},
		{"health", newHealthCmd},
		{"state", newStateCmd},
	}},
	{"Other tools", []command{
		{"cdp-url", newCDPURLCmd},
		{"env", newEnvCmd},
		{"exec", newExecCmd},
		{"serve", newServeCmd},
		{"mcp", newMCPCmd},
		{"skill", newSkillCmd},
		{"looker", newLookerCmd},
	}},
	{"Managing", []command{
		{"add", newAddCmd},
		{"set", newSetCmd},
		{"rename", newRenameCmd},
		{"clone", newCloneCmd},
		{"remove", newRemoveCmd},
		{"clean", newCleanCmd},
		{"reset", newResetCmd},
		{"config", newConfigCmd},
		{"doctor", newDoctorCmd},
		{"completion", newCompletionCmd},
	}},
}

// addCommands builds the one command that args name, or else all of them.
// Building all takes a tenth of a quick command's time.
func addCommands(root *cobra.Command, a *app, args []string) {
	name := firstWord(root, args)
	isNamed := func(c command) bool { return c.name == name }
	for _, group := range groups {
		if at := slices.IndexFunc(group.commands, isNamed); at >= 0 {
			root.AddCommand(group.commands[at].build(a))
			root.CompletionOptions.DisableDefaultCmd = true
			return
		}
	}
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			built := command.build(a)
			built.GroupID = group.title
			root.AddCommand(built)
		}
	}
	root.SetHelpCommandGroupID("Managing")
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = knownCommand
}

// firstWord returns the first argument after the root's own flags.
func firstWord(root *cobra.Command, args []string) string {
	for len(args) > 0 {
		name, _, hasValue := strings.Cut(args[0], "=")
		if name == "-p" {
			name = "--profile"
		}
		long, isFlag := strings.CutPrefix(name, "--")
		flag := root.PersistentFlags().Lookup(long)
		switch {
		case !isFlag || flag == nil:
			return args[0]
		case hasValue || flag.NoOptDefVal != "":
			args = args[1:]
		default:
			args = args[min(2, len(args)):]
		}
	}
	return ""
}
