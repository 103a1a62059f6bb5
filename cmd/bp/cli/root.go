// Package cli is bp's command line. A command parses, calls the switchboard and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// Run runs one command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx := untilInterrupted()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := newRootCmd(a, args)
	root.SetArgs(args)
	a.prepareCompletion(root, args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		err = fault.Usage.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	}
	if err != nil && cmd.Name() == "env" {
		a.failEnv(cmd)
	}
	return a.report(err)
}

// exitCode ends bp with that code and no message, for a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func (a *app) report(err error) int {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(a.stderr, "bp:", plaintext.Block(secrets.Text(err.Error())))
	return int(fault.KindOf(err))
}

// Root returns the command tree, for generating man pages, completions and the reference.
func Root() *cobra.Command {
	return newRootCmd(&app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, nil)
}

func newRootCmd(a *app, args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "bp",
		Short: "Named browser profiles, and a switchboard for CDP tools",
		Long: `bp gives each of your browsers a name. Switch to one, and every CDP tool follows; its logins last.

Exit codes: 0 done, 1 failed, 2 bad usage or config, 3 no browser to talk to, 4 signed out.`,
		Example: `  bp switch -c work        # add the profile, start its browser, make it active
  bp open-tab example.com
  bp tabs`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
		PersistentPreRunE: a.checkFlags,
		RunE:              a.home,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlag)

	flags := root.PersistentFlags()
	flags.StringVarP(&a.profile, "profile", "p", "", "use this profile or data folder, not the active one (or BP_PROFILE)")
	flags.StringVar(&a.session, "session", "", "work in this session's own tab (or BP_SESSION)")
	flags.StringVar(&a.configFile, "config", "", "the config file (or BP_CONFIG)")
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON value")
	flags.DurationVar(&a.timeout, "timeout", 0, "give up after this long, such as 30s")

	root.Flags().BoolVarP(&a.showRelease, "version", "v", false, "version for bp")

	addCommands(root, a, args)
	return root
}
