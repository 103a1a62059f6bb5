package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bp/internal/fault"
	"bp/switchboard"
)

// variable is one of a tool's environment. An empty value unsets it.
type variable struct{ name, value string }

func newEnvCmd(a *app) *cobra.Command {
	var shell string
	var start, follow bool
	cmd := a.mayLaunch(&cobra.Command{
		Use:   "env",
		Short: "Print shell exports that point CDP tools at a profile",
		Long: `Print shell commands that pin this shell to one profile: BP_PROFILE, BROWSER_CDP_URL, and the
variables that common CDP tools read. With --follow they follow the switch, and BP_PROFILE is unset.
If it fails, the commands that it prints fail too, and leave the shell with no browser rather than another one.`,
		Example: `  eval "$(bp env -p work)"
  bp env --follow --shell fish | source
  bp env --shell powershell | Invoke-Expression`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			syntax, err := syntaxOf(shell)
			if err != nil {
				return err
			}
			variables, err := a.toolVariables(ctx, board, start, follow)
			if err != nil {
				return err
			}
			values, lines := map[string]string{}, ""
			for _, v := range variables {
				lines += syntax.assign(v) + "\n"
				if v.value != "" {
					values[v.name] = v.value
				}
			}
			return a.result(values, strings.TrimSuffix(lines, "\n"))
		}),
	})
	cmd.Flags().StringVar(&shell, "shell", "", "sh, fish or powershell (default: by $SHELL)")
	cmd.Flags().BoolVar(&start, "start", false, "start the browser if it is stopped")
	a.mayFollow(cmd, &follow)
	return cmd
}

// nowhere is what the tools of a shell are given when `bp env` fails. The name can never resolve.
const nowhere = "bp-env-failed.invalid"

// failEnv prints what a shell runs in place of the exports. The shell takes
// no notice of bp's exit code, and would otherwise go on in another profile.
func (a *app) failEnv(cmd *cobra.Command) {
	if a.json || isTerminal(a.stdout) {
		return
	}
	syntax, err := syntaxOf(cmd.Flag("shell").Value.String())
	if err != nil {
		syntax, _ = syntaxOf("")
	}
	variables := []variable{{"BP_PROFILE", nowhere}}
	// bp itself may go on in the profile that was asked for, once that can be used.
	if board, err := a.board(); err == nil && a.parsed && a.profile != "" && a.configFile == "" {
		if profile, err := board.Lookup(a.profile); err == nil {
			variables[0].value = profile.Name
		}
	}
	variables = append(variables, addressVariables("http://"+nowhere, "http://"+nowhere, "")...)
	for _, v := range variables {
		fmt.Fprintln(a.stdout, syntax.assign(v))
	}
	fmt.Fprintln(a.stdout, syntax.fail)
}

func addressVariables(address, forAgentBrowser, socketOnly string) []variable {
	return []variable{
		{"BROWSER_CDP_URL", address},
		{"PLAYWRIGHT_MCP_CDP_ENDPOINT", address},
		{"AGENT_BROWSER_CDP", forAgentBrowser},
		{"BU_CDP_URL", address},
		{"BU_CDP_WS", socketOnly}, // it outranks BU_CDP_URL, so an old one must go
	}
}

// mayFollow gives a command --follow, which overrides the BP_PROFILE that an earlier `bp env` has set.
func (a *app) mayFollow(cmd *cobra.Command, follow *bool) {
	cmd.Flags().BoolVar(follow, "follow", false, "follow the switch, through the switchboard")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		if *follow && !cmd.Flags().Changed("profile") {
			a.profile = ""
		}
	}
}

func (a *app) toolVariables(ctx context.Context, board *switchboard.Board, start, follow bool) ([]variable, error) {
	address, pinned, err := a.handout(ctx, board, start, follow)
	if err != nil {
		return nil, err
	}
	name, lasting, socketOnly := "", address.URL, ""
	if pinned != nil {
		name = pinned.Name
	}
	if address.Relayed { // agent-browser drops the path of an http address
		lasting = address.Socket
	}
	if address.URL == address.Socket {
		socketOnly = address.Socket
	}
	variables := append([]variable{{"BP_PROFILE", name}}, addressVariables(address.URL, lasting, socketOnly)...)
	if a.configFile != "" { // the name means nothing without it
		variables = append(variables, variable{"BP_CONFIG", board.Config.File})
	}
	return append(variables, proxyExemption()...), nil
}

// proxyExemption keeps loopback off the environment's proxy, where Playwright would send it.
func proxyExemption() []variable {
	const loopback = "127.0.0.1"
	proxy := cmp.Or(os.Getenv("http_proxy"), os.Getenv("HTTP_PROXY"), os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	exempt := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if proxy == "" || exempt == "*" || slices.Contains(strings.Split(strings.ReplaceAll(exempt, " ", ""), ","), loopback) {
		return nil
	}
	exempt = strings.TrimPrefix(exempt+","+loopback, ",")
	return []variable{{"NO_PROXY", exempt}, {"no_proxy", exempt}}
}

// shellSyntax is how a shell sets a variable, and how it fails. The lines end in ";", so they survive an unquoted eval.
type shellSyntax struct {
	set, unset, fail string
	escapes          []string
}

func (s shellSyntax) assign(v variable) string {
	if v.value == "" {
		return fmt.Sprintf(s.unset, v.name)
	}
	return fmt.Sprintf(s.set, v.name, strings.NewReplacer(s.escapes...).Replace(v.value))
}

func syntaxOf(shell string) (shellSyntax, error) {
	if shell == "" {
		switch shell = filepath.Base(os.Getenv("SHELL")); {
		case shell == "fish" || shell == "pwsh":
		case shell == "." && runtime.GOOS == "windows":
			shell = "powershell"
		default:
			shell = "sh"
		}
	}
	switch shell {
	case "sh", "bash", "zsh":
		return shellSyntax{"export %s='%s';", "unset %s;", "false;", []string{`'`, `'\''`}}, nil
	case "fish":
		return shellSyntax{"set -gx %s '%s';", "set -e %s; or true;", "false;", []string{`\`, `\\`, `'`, `\'`}}, nil
	case "powershell", "pwsh": // it takes curly quotes for straight ones
		return shellSyntax{"$env:%s = '%s';", "$env:%s = $null;", "throw 'bp env failed';", []string{"'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛"}}, nil
	}
	return shellSyntax{}, fault.Usage.Errorf("--shell must be sh, fish or powershell, not %q", shell)
}
