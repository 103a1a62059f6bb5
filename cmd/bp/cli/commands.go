package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bp/switchboard/control"
	"bp/switchboard/verbs"
)

type command struct {
	name  string
	build func(*app) *cobra.Command
}

// groups lists the headings of the help, each with those of its commands that are not in package verbs.
var groups = []struct {
	title    string
	commands []command
}{
	{"Profiles", []command{
		{"list", newListCmd},
		{"switch", newSwitchCmd},
		{"show", newShowCmd},
		{"disconnect", newDisconnectCmd},
		{"current", newCurrentCmd},
		{"status", newStatusCmd},
		{"start", newStartCmd},
		{"stop", newStopCmd},
		{"restart", newRestartCmd},
		{"clients", newClientsCmd},
		{"log", newLogCmd},
		{"version", newVersionCmd},
	}},
	{string(verbs.Tabs), nil},
	{string(verbs.Navigating), nil},
	{string(verbs.Reading), nil},
	{string(verbs.Acting), []command{
		{"batch", newBatchCmd},
	}},
	{string(verbs.Observing), nil},
	{string(verbs.Spellings), nil},
	{"Sign-in", []command{
		{"login", newLoginCmd},
		{"view", newViewCmd},
		{"ask", newAskCmd},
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
// Building all would add a fifth to a quick command's time.
func addCommands(root *cobra.Command, a *app, args []string) {
	name := firstWord(root, args)
	if name == control.Command {
		root.AddCommand(newKeeperCmd(a))
		return
	}
	if verb := verbs.Find(name); verb != nil {
		root.AddCommand(newVerbCmd(a, verb))
		root.CompletionOptions.DisableDefaultCmd = true
		return
	}
	isNamed := func(c command) bool { return c.name == name }
	for _, group := range groups {
		if at := slices.IndexFunc(group.commands, isNamed); at >= 0 {
			root.AddCommand(group.commands[at].build(a))
			root.CompletionOptions.DisableDefaultCmd = true
			return
		}
	}
	for _, group := range groups {
		commands := append(verbCommands(verbs.Group(group.title)), group.commands...)
		if len(commands) > 0 {
			root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		}
		for _, command := range commands {
			built := command.build(a)
			built.GroupID, built.SuggestFor = group.title, otherToolsWords(command.name)
			root.AddCommand(built)
		}
	}
	root.SetHelpCommandGroupID("Managing")
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = knownCommand
}

func verbCommands(group verbs.Group) (commands []command) {
	for _, verb := range verbs.All() {
		if verb.Group == group {
			commands = append(commands, command{verb.Name, func(a *app) *cobra.Command { return newVerbCmd(a, verb) }})
		}
	}
	return commands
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
