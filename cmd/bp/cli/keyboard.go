package cli

import (
	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/switchboard"
)

func newFillCmd(a *app) *cobra.Command {
	var fill page.Fill
	cmd := &cobra.Command{
		Use:   "fill TARGET VALUE",
		Short: "Set a field, select, checkbox or editor",
		Long: `Set any control, and check that it holds the value: text, a date, a rich editor, a select (by label or value) or a checkbox (true or false).
A VALUE of - is read from standard input, which keeps a password out of the process list.
` + targetHelp,
		Example: `  bp fill @e3 'blue widgets' --submit
  bp fill '#country' Norway
  bp fill '#password' - < password.txt
  bp fill @e7 -- -12.5`,
		Args: asInUsage,
	}
	cmd.Flags().BoolVar(&fill.Submit, "submit", false, "press Enter afterwards")
	cmd.Flags().BoolVar(&fill.Keys, "keys", false, "type key by key, for pages that watch the keys")
	return a.action(cmd, switchboard.Acting, func(args []string) (_ page.Action, err error) {
		fill.Target = args[0]
		fill.Value, err = a.argumentOrStdin(args[1])
		return fill, err
	})
}

func newPressCmd(a *app) *cobra.Command {
	var press page.Press
	cmd := &cobra.Command{
		Use:   "press KEY",
		Short: "Press a key where the focus is",
		Long:  "Press a key where the focus is: a character, or a name such as Enter, Tab, Escape, ArrowDown or F2, after any of Control+, Shift+, Alt+ and Meta+.",
		Example: `  bp press Enter
  bp press Control+a --in @e3`,
		Args: asInUsage,
	}
	cmd.Flags().StringVar(&press.Target, "in", "", "focus this `TARGET` first")
	return a.action(cmd, switchboard.Acting, func(args []string) (page.Action, error) {
		press.Key = args[0]
		return press, nil
	})
}
