package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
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
	root := commands()
	for _, cmd := range append(below(root), root) { // cobra reads help as Markdown on its way to roff
		cmd.Long = markdown(cmp.Or(cmd.Long, cmd.Short+"."))
		if len(cmd.Aliases) > 0 {
			cmd.Long += "\n\nAlso named " + strings.Join(cmd.Aliases, ", ") + "."
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = markdown(flag.Usage) })
	}
	header := &doc.GenManHeader{Section: "1", Date: &date, Source: "bp " + cli.Version, Manual: "bp manual"}
	return errors.Join(doc.GenManTree(root, header, man), writeCompletions(root, completions))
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
