package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bp/internal/fault"
)

// asInUsage counts the arguments against the usage line, where [X] is optional and X... repeats.
// It quotes none of them, since one may be part of a password.
func asInUsage(cmd *cobra.Command, args []string) error {
	_, usage, _ := strings.Cut(cmd.Use, " ")
	words := strings.Fields(strings.TrimPrefix(usage, "-- "))
	required := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] == '[' })
	switch {
	case len(args) == len(words) && len(words) > len(required) && args[len(args)-1] == "" && !strings.Contains(usage, "..."):
		// An unset variable in a script must not fall through to the default.
		return fmt.Errorf("%s is empty; give one, or leave it out", strings.Trim(words[len(words)-1], "[]"))
	case len(args) < len(required):
		return fmt.Errorf("%s is missing; write `%s %s`", strings.TrimSuffix(required[len(args)], "..."), cmd.CommandPath(), usage)
	case len(args) <= len(words) || strings.Contains(usage, "..."):
		return nil
	case len(words) == 0 && takesProfile(cmd):
		return fmt.Errorf("`%s` takes only flags, and no argument; to name a profile, write `%[1]s -p NAME`", cmd.CommandPath())
	case len(words) == 0:
		return fmt.Errorf("`%s` takes only flags, and no argument", cmd.CommandPath())
	case len(words) == 1 && strings.Contains(usage, "NAME") && cmd.Flags().Lookup("all") != nil:
		return fmt.Errorf("`%s` takes one profile; run it once for each, or with --all for every one", cmd.CommandPath())
	case cmd.Name() == "set":
		return errors.New("`bp set` takes one profile, and each change as a flag, as in `bp set work --color red`")
	case len(words) == 1 && strings.Contains(usage, "NAME"):
		return fmt.Errorf("`%s` takes one profile", cmd.CommandPath())
	}
	return fmt.Errorf("too many arguments; write `%s %s`, with quotes around one that has spaces", cmd.CommandPath(), usage)
}

// takesProfile is false for the commands that work on no one profile.
func takesProfile(cmd *cobra.Command) bool {
	return !slices.Contains([]string{"list", "disconnect", "doctor", "skill", "serve", "config"}, strings.Fields(cmd.CommandPath())[1])
}

// otherToolsWords are the commands that people bring from other tools. bp does not run them, since most destroy something.
func otherToolsWords(command string) []string {
	switch command {
	case "remove":
		return []string{"delete", "del"}
	case "stop":
		return []string{"kill", "quit"}
	case "list", "clients":
		return []string{"ps"}
	}
	return nil
}

// knownCommand accepts the words that name a command. Left alone, cobra's help succeeds on any.
func knownCommand(cmd *cobra.Command, args []string) error {
	named, rest, err := cmd.Root().Find(args)
	if err != nil {
		return err
	}
	return cobra.NoArgs(named, rest)
}

// needsSubcommand is the RunE of a command that only groups others.
func needsSubcommand(cmd *cobra.Command, _ []string) error {
	var forms []string
	for _, sub := range cmd.Commands() {
		forms = append(forms, "`"+cmd.CommandPath()+" "+sub.Use+"`")
	}
	return fault.Usage.Errorf("write %s", strings.Join(forms, " or "))
}

// namedFile refuses "-" as the FILE at that place, which would leave a file of that name in place of output.
func namedFile(at int) cobra.PositionalArgs {
	return cobra.MatchAll(asInUsage, func(_ *cobra.Command, args []string) error {
		if optionalArg(args, at) == "-" {
			return errors.New("this command does not write to standard output; name a file")
		}
		return nil
	})
}

// explainFlag adds the remedy to the parser's words for two common slips.
func explainFlag(_ *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok && bad.GetFlag().Value.Type() == "duration" {
		return fmt.Errorf("--%s needs a number and a unit, such as 30s, 5m or 24h, not %q", bad.GetFlag().Name, bad.GetValue())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("there is no flag -%s; put -- before an argument that starts with -", unknown.GetSpecifiedName())
	}
	return err
}

// checkChoice refuses a command line that leaves doubt about the browser or tab that it means.
func (a *app) checkChoice(cmd *cobra.Command, args []string) error {
	isAddress := cmd.Name() == "show" && len(args) == 1 && looksLikeAddress(args[0])
	if a.profile != "" && strings.Contains(cmd.Use, "NAME") && len(args) > 0 && args[0] != a.profile && !isAddress {
		return fault.Usage.Errorf("this names two profiles, %q and --profile %q; leave one out", args[0], a.profile)
	}
	if a.profile != "" && cmd.Flags().Changed("all") {
		return fault.Usage.Errorf("give --profile or --all, not both")
	}
	return nil
}

// refuseEmptyFlags keeps an unset variable in a script from falling through to a
// flag's default, which may be another profile, another tab or every site.
func refuseEmptyFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		kind, value := flag.Value.Type(), flag.Value.String()
		isMember := (cmd.Name() == "add" || cmd.Name() == "set") && cmd.Root().Flag(flag.Name) == nil // the config judges those
		if !isMember && (kind == "string" && value == "" || kind == "stringSlice" && value == "[]") {
			err = fault.Usage.Errorf("--%s is empty; give it a value, or leave the flag out", flag.Name)
		}
	})
	return err
}
