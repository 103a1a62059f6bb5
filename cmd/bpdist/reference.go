package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// reference is docs/commands.md: an index, then every command's help.
func reference(root *cobra.Command) string {
	var index, entries strings.Builder
	for _, group := range root.Groups() {
		var links []string
		var section strings.Builder
		for _, cmd := range root.Commands() {
			if cmd.GroupID != group.ID || !cmd.IsAvailableCommand() {
				continue
			}
			links = append(links, fmt.Sprintf("[%s](#bp-%[1]s)", cmd.Name()))
			for _, each := range append([]*cobra.Command{cmd}, below(cmd)...) {
				fmt.Fprintf(&section, "\n### %s\n", each.CommandPath())
				describe(&section, each)
			}
		}
		fmt.Fprintf(&index, "| %s | %s |\n", group.ID, strings.Join(links, ", "))
		fmt.Fprintf(&entries, "\n## %s\n%s", group.ID, &section)
	}
	var page strings.Builder
	page.WriteString("# Commands\n\n`make docs` writes this page from the commands' own help, which `bp COMMAND --help` and `man bp-COMMAND` also show.\n")
	fmt.Fprintf(&page, "\n| group | commands |\n|---|---|\n%s\n## bp\n", &index)
	describe(&page, root)
	page.WriteString("\nEvery command takes these flags, except `--version`.\n")
	return page.String() + entries.String()
}

func describe(out *strings.Builder, cmd *cobra.Command) {
	if cmd.Runnable() {
		fmt.Fprintf(out, "\n```\n%s\n```\n", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
	}
	fmt.Fprintf(out, "\n%s\n", markdown(cmp.Or(cmd.Long, cmd.Short+".")))
	if len(cmd.Aliases) > 0 {
		fmt.Fprintf(out, "\nAlso named `%s`.\n", strings.Join(cmd.Aliases, "`, `"))
	}
	if cmd.Example != "" {
		fmt.Fprintf(out, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
	if flags := cmd.LocalFlags(); flags.HasAvailableFlags() {
		out.WriteString("\n| flag | meaning |\n|---|---|\n")
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				out.WriteString(flagRow(flag))
			}
		})
	}
}

func flagRow(flag *pflag.Flag) string {
	// pflag alone knows which defaults are worth showing, so the row is cut from its line of help.
	alone := pflag.NewFlagSet("", pflag.ContinueOnError)
	alone.AddFlag(flag)
	spelling, meaning, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  ")
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	return fmt.Sprintf("| `%s` | %s |\n", cell.Replace(spelling), cell.Replace(markdown(strings.TrimSpace(meaning))))
}

// markdown keeps help text as it reads in a terminal. Indented paragraphs become
// code, and outside backticks no character is taken for markup.
func markdown(help string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`)
	var blocks []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(help), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		for len(lines) > 0 {
			isCode := indented(lines[0])
			end := slices.IndexFunc(lines, func(line string) bool { return indented(line) != isCode })
			if end < 0 {
				end = len(lines)
			}
			block := strings.Join(lines[:end], "\n")
			if lines = lines[end:]; isCode {
				blocks = append(blocks, "```\n"+block+"\n```")
				continue
			}
			spans := strings.Split(block, "`")
			for i := 0; i < len(spans); i += 2 {
				spans[i] = escape.Replace(spans[i])
			}
			blocks = append(blocks, strings.Join(spans, "`"))
		}
	}
	return strings.Join(blocks, "\n\n")
}

func indented(line string) bool {
	return strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
}
