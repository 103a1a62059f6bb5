package cli

import (
	"github.com/spf13/cobra"

	"bp/internal/fault"
)

// newCompletionCmd replaces cobra's, which answers an unknown shell with its help and success. A start-up file would run that.
func newCompletionCmd(a *app) *cobra.Command {
	var bare bool
	cmd := &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: `Print the completion script for bash, zsh, fish or powershell. It also offers profile names and tab ids.
bash needs the bash-completion package, and zsh needs compinit to have run.`,
		Example: `  source <(bp completion bash)
  bp completion fish | source
  bp completion powershell | Out-String | Invoke-Expression`,
		Args:      asInUsage,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root, shell := cmd.Root(), args[0]; {
			case shell == "bash":
				return root.GenBashCompletionV2(a.stdout, !bare)
			case shell == "fish":
				return root.GenFishCompletion(a.stdout, !bare)
			case shell == "zsh" && bare:
				return root.GenZshCompletionNoDesc(a.stdout)
			case shell == "zsh":
				return root.GenZshCompletion(a.stdout)
			case shell == "powershell" && bare:
				return root.GenPowerShellCompletion(a.stdout)
			case shell == "powershell":
				return root.GenPowerShellCompletionWithDesc(a.stdout)
			}
			return fault.Usage.Errorf("the shell must be bash, zsh, fish or powershell, not %q", args[0])
		},
	}
	cmd.Flags().BoolVar(&bare, "no-descriptions", false, "offer the words alone, without what they mean")
	return cmd
}
