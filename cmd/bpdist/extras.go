package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"bp/cmd/bp/cli"
)

// writeExtras writes man/ and completions/ into dir.
func writeExtras(dir string, date time.Time) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Root()
	all := append(below(root), root)
	for _, cmd := range all { // cobra reads help as Markdown on its way to roff
		cmd.Long = markdown(cmp.Or(cmd.Long, cmd.Short+"."))
		if len(cmd.Aliases) > 0 {
			cmd.Long += "\n\nAlso named " + strings.Join(cmd.Aliases, ", ") + "."
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = markdown(flag.Usage) })
	}
	// cobra runs a flag and its meaning together in one paragraph.
	option := regexp.MustCompile(`(?m)^(?:\.PP\n)?(\\fB-.*?)(?:\[=false\])?\n\t`)
	for _, cmd := range all {
		var page bytes.Buffer
		if err := doc.GenMan(cmd, &doc.GenManHeader{Date: &date, Source: "bp " + cli.Version, Manual: "bp manual"}, &page); err != nil {
			return err
		}
		name := strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1"
		if err := os.WriteFile(filepath.Join(man, name), option.ReplaceAll(page.Bytes(), []byte(".TP\n$1\n")), 0o644); err != nil {
			return err
		}
	}
	return writeCompletions(root, completions)
}

func writeCompletions(root *cobra.Command, dir string) error {
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(dir, "bp.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_bp")),
		root.GenFishCompletionFile(filepath.Join(dir, "bp.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "bp.ps1")),
	)
}

// releaseDate is the last commit's, so that one commit always gives the same files.
func releaseDate() time.Time {
	printed, _ := exec.Command("git", "log", "-1", "--format=%ct").Output()
	seconds, err := strconv.ParseInt(strings.TrimSpace(string(printed)), 10, 64)
	if err != nil {
		return time.Now().UTC()
	}
	return time.Unix(seconds, 0).UTC()
}
