package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard"
)

func newSnapshotCmd(a *app) *cobra.Command {
	var view page.View
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Print the page as text, with a ref on whatever can be acted on",
		Long: `Print the page as text: a line for each item, with its role, name and states, and a ref on whatever can be acted on.
It covers frames and shadow roots, never shows a password, and is cut at about 40 KB.`,
		Example: `  bp snapshot
  bp snapshot -i
  bp snapshot --in main --page 2`,
		Args: asInUsage,
	}
	addViewFlags(cmd, &view)
	cmd.Flags().BoolVarP(&view.ControlsOnly, "interactive", "i", false, "keep the controls only")
	return a.inPage(cmd, switchboard.Reading, func(ctx context.Context, tab openPage, _ []string) error {
		return a.printView(ctx, tab, view)
	})
}

func newFindCmd(a *app) *cobra.Command {
	var view page.View
	cmd := &cobra.Command{
		Use:     "find TEXT...",
		Short:   "Print the snapshot's lines that hold a text",
		Long:    "Print the lines of the whole snapshot that hold a text, in any case, each with its row or neighbours. With no match it fails.",
		Example: "  bp find 'order 1042'",
		Args:    asInUsage,
		PreRunE: func(_ *cobra.Command, args []string) error {
			if view.Find = strings.TrimSpace(strings.Join(args, " ")); view.Find == "" {
				return fault.Usage.Errorf("the text to find is empty")
			}
			return nil
		},
	}
	addViewFlags(cmd, &view)
	return a.inPage(cmd, switchboard.Reading, func(ctx context.Context, tab openPage, _ []string) error {
		return a.printView(ctx, tab, view)
	})
}

func newTextCmd(a *app) *cobra.Command {
	return a.inPage(&cobra.Command{
		Use:   "text [TARGET]",
		Short: "Print the readable text of the page or an element",
		Long:  "Print all the readable text of the page or an element, frames included, or the value of a field other than a password.\n" + targetHelp,
		Example: `  bp text
  bp text h1`,
		Args: asInUsage,
	}, switchboard.Reading, func(ctx context.Context, tab openPage, args []string) error {
		return a.printView(ctx, tab, page.View{Plain: true, Full: true, Part: 1, In: optionalArg(args, 0)})
	})
}

func addViewFlags(cmd *cobra.Command, view *page.View) {
	cmd.Flags().BoolVar(&view.Full, "full", false, "lift the cap on size")
	cmd.Flags().StringVar(&view.In, "in", "", "narrow it to this `TARGET`")
	cmd.Flags().IntVar(&view.Part, "page", 1, "continue a snapshot that was cut")
	cmd.Flags().BoolVar(&view.URLs, "urls", false, "show each link's address")
}

func (a *app) printView(ctx context.Context, tab openPage, view page.View) error {
	if view.Part < 1 {
		return fault.Usage.Errorf("there is no page %d; the first is 1", view.Part)
	}
	snapshot, err := tab.Snapshot(ctx, view)
	if err != nil {
		return fmt.Errorf("%s: %w", tab.profile, err)
	}
	if a.json {
		return a.printJSON(struct {
			Profile string `json:"profile"`
			Tab     string `json:"tab"`
			page.Snapshot
		}{tab.profile, tab.ID, snapshot})
	}
	_, err = fmt.Fprintln(a.stdout, snapshot.Text)
	return err
}
