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
variables that common CDP tools read. With --follow they follow the switch, and BP_PROFILE is unset.`,
		Example: `  eval "$(bp env -p work)"
  bp env --follow --shell fish | source
  bp env --shell powershell | Invoke-Expression`,
		Args: asInUsage,
		RunE: a.run(func(ctx context.Context, board *switchboard.Board, _ []string) error {
			assign, err := syntaxOf(shell)
			if err != nil {
				return err
			}
			variables, err := a.toolVariables(ctx, board, start, follow)
			if err != nil {
				return err
			}
			values, lines := map[string]string{}, ""
			for _, v := range variables {
				if lines += assign(v) + "\n"; v.value != "" {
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
	variables := []variable{
		{"BP_PROFILE", name},
		{"BROWSER_CDP_URL", address.URL},
		{"PLAYWRIGHT_MCP_CDP_ENDPOINT", address.URL},
		{"AGENT_BROWSER_CDP", lasting},
		{"BU_CDP_URL", address.URL},
		{"BU_CDP_WS", socketOnly}, // it outranks BU_CDP_URL, so an old one must go
	}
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

// syntaxOf returns how a shell sets a variable. The lines end in ";", so they survive an unquoted eval.
func syntaxOf(shell string) (func(variable) string, error) {
	if shell == "" {
		switch shell = filepath.Base(os.Getenv("SHELL")); {
		case shell == "fish" || shell == "pwsh":
		case shell == "." && runtime.GOOS == "windows":
			shell = "powershell"
		default:
			shell = "sh"
		}
	}
	var set, unset string
	var escapes []string
	switch shell {
	case "sh", "bash", "zsh":
		set, unset, escapes = "export %s='%s';", "unset %s;", []string{`'`, `'\''`}
	case "fish":
		set, unset, escapes = "set -gx %s '%s';", "set -e %s; or true;", []string{`\`, `\\`, `'`, `\'`}
	case "powershell", "pwsh": // it takes curly quotes for straight ones
		set, unset, escapes = "$env:%s = '%s';", "$env:%s = $null;", []string{"'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛"}
	default:
		return nil, fault.Usage.Errorf("--shell must be sh, fish or powershell, not %q", shell)
	}
	return func(v variable) string {
		if v.value == "" {
			return fmt.Sprintf(unset, v.name)
		}
		return fmt.Sprintf(set, v.name, strings.NewReplacer(escapes...).Replace(v.value))
	}, nil
}
