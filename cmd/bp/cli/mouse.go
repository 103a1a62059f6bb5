package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard"
)

func newClickCmd(a *app) *cobra.Command {
	var click page.Click
	cmd := &cobra.Command{
		Use:   "click TARGET",
		Short: "Click with the mouse",
		Long: `Click with the mouse, and wait for any navigation that follows. A target that is covered, disabled, gone or ambiguous fails, and nothing is clicked.
` + targetHelp,
		Example: `  bp click @e12
  bp click '#delete' --accept`,
		Args: asInUsage,
	}
	cmd.Flags().BoolVar(&click.Double, "double", false, "click twice")
	cmd.Flags().BoolVar(&click.Right, "right", false, "use the right button")
	cmd.MarkFlagsMutuallyExclusive("double", "right")
	return a.action(cmd, switchboard.Acting, func(args []string) (page.Action, error) {
		click.Target = args[0]
		return click, nil
	})
}

func newHoverCmd(a *app) *cobra.Command {
	return a.action(&cobra.Command{
		Use:     "hover TARGET",
		Short:   "Rest the mouse on an element",
		Long:    "Rest the mouse on an element, as for a menu or a tooltip.\n" + targetHelp,
		Example: "  bp hover @e12",
		Args:    asInUsage,
	}, switchboard.Acting, func(args []string) (page.Action, error) { return page.Hover{Target: args[0]}, nil })
}

func newDragCmd(a *app) *cobra.Command {
	return a.action(&cobra.Command{
		Use:     "drag FROM TO",
		Short:   "Drag one element onto another",
		Long:    "Drag one element onto another with the mouse. FROM and TO are refs or CSS selectors.",
		Example: "  bp drag @e12 '#done'",
		Args:    asInUsage,
	}, switchboard.Acting, func(args []string) (page.Action, error) { return page.Drag{From: args[0], To: args[1]}, nil })
}

func newScrollCmd(a *app) *cobra.Command {
	var pane string
	cmd := &cobra.Command{
		Use:   "scroll TARGET|up|down",
		Short: "Scroll to an element, or by a screen",
		Long:  "Bring an element into view, or scroll up, down, left or right by a screen, or to the top or bottom.\n" + targetHelp,
		Example: `  bp scroll down
  bp scroll bottom --in '#messages'
  bp scroll @e12`,
		Args: asInUsage,
	}
	cmd.Flags().StringVar(&pane, "in", "", "scroll the pane that holds this `TARGET`")
	return a.action(cmd, switchboard.Acting, func(args []string) (page.Action, error) {
		if slices.Contains(page.Directions(), args[0]) {
			return page.Scroll{Direction: args[0], Target: pane}, nil
		}
		if pane != "" {
			return nil, fault.Usage.Errorf("--in goes with a direction, such as down")
		}
		return page.Scroll{Target: args[0]}, nil
	})
}
