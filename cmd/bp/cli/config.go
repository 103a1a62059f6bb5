package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard/config"
)

func newConfigCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Find, edit or check the config file",
		Example: "  bp config edit",
		Args:    cobra.NoArgs,
		RunE:    needsSubcommand,
	}
	// These must work on a config that cannot be read.
	sub := func(name, short string, do func(*cobra.Command, config.Paths) error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Example: "  bp config " + name, Args: asInUsage, RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			return do(cmd, paths)
		}}
	}
	cmd.AddCommand(
		sub("path", "Print where the config is, or would be", func(_ *cobra.Command, paths config.Paths) error { return a.result(paths.File, paths.File) }),
		sub("edit", "Open the config in $VISUAL or $EDITOR, and then check it", a.editConfig),
		sub("check", "List every fault in the config; the exit code is 2 if there is one", a.checkConfig),
	)
	return cmd
}

func (a *app) editConfig(cmd *cobra.Command, paths config.Paths) error {
	editor, err := config.Editor(cmd.Context(), paths)
	if err != nil {
		return err
	}
	editor.Stdin, editor.Stdout, editor.Stderr = a.stdin, a.stdout, a.stderr
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the editor failed (%w); check VISUAL and EDITOR", err)
	}
	return a.checkConfig(cmd, paths)
}

func (a *app) checkConfig(_ *cobra.Command, paths config.Paths) error {
	report := struct {
		File     string   `json:"file"`
		Profiles int      `json:"profiles"`
		Faults   []string `json:"faults"`
	}{File: paths.File, Faults: []string{}}
	loaded, err := config.Load(paths)
	faults := []error{err}
	if err == nil {
		report.Profiles, faults = len(loaded.Profiles), loaded.Faults()
	}
	for _, found := range faults {
		report.Faults = append(report.Faults, found.Error())
	}
	verdict := fmt.Sprintf("%s has no faults; profiles: %d.", paths.File, report.Profiles)
	if _, err := os.Stat(paths.File); errors.Is(err, fs.ErrNotExist) {
		verdict = paths.File + " does not exist yet; `bp add NAME` makes it."
	}
	if len(faults) > 0 {
		verdict = ""
	}
	return errors.Join(a.result(report, verdict), fault.Usage.Wrap(errors.Join(faults...)))
}
