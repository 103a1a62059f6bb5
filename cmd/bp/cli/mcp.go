package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"bp/cmd/bp/mcp"
)

func newMCPCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the browsers to an agent, over MCP on standard input and output",
		Long: `Serve the browsers to an agent, over MCP on standard input and output. An MCP client runs this command.

The connection stays on the profile that is active at its first call, and works in a tab of its own.
With --profile or BP_PROFILE, the agent can reach no other profile.`,
		Example: `  claude mcp add bp -- bp mcp
  claude mcp add bp-work -- bp mcp --profile work`,
		Args: asInUsage,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context()) },
	}
}

func (a *app) serveMCP(ctx context.Context) error {
	paths, err := a.paths()
	if err != nil {
		return err
	}
	options := mcp.Options{Paths: paths, Program: thisProgram(), Timeout: a.timeout, Tunnel: func(port int) string {
		return tunnelCommand(os.Getenv("SSH_CONNECTION"), port)
	}}
	if a.profile != "" {
		board, err := a.boardAt(paths)
		if err != nil {
			return err
		}
		profile, err := board.Lookup(a.profile)
		if err != nil {
			return err
		}
		options.Profile = profile.Name
	}
	if isTerminal(a.stdout) {
		a.noticef("This command is for an MCP client to run; `bp mcp --help` shows how to add it to one. Ctrl-C ends it.")
	}
	// A write to a client that was killed must fail, not end bp before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return mcp.Serve(ctx, a.stdin, a.stdout, options)
}

func newSkillCmd(a *app) *cobra.Command {
	var install bool
	cmd := &cobra.Command{
		Use:   "skill",
		Short: "Print the skill that teaches an agent to use bp",
		Long:  "Print the skill that teaches an agent bp's commands and MCP tools, or install it in ~/.claude/skills (under CLAUDE_CONFIG_DIR, if that is set).",
		Example: `  bp skill --install
  bp skill >> AGENTS.md`,
		Args: asInUsage,
		RunE: func(*cobra.Command, []string) error {
			if !install {
				return a.result(map[string]string{"skill": mcp.Skill}, strings.TrimSuffix(mcp.Skill, "\n"))
			}
			path, earlier, err := mcp.InstallSkill()
			if err != nil {
				return err
			}
			if earlier != "" {
				a.noticef("The skill that was there is now %s.", earlier)
			}
			return a.result(map[string]string{"path": path}, path)
		},
	}
	cmd.Flags().BoolVar(&install, "install", false, "put it where Claude Code finds it, and print the path")
	return cmd
}
