package cli

import (
	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/switchboard"
)

func newUploadCmd(a *app) *cobra.Command {
	return a.action(&cobra.Command{
		Use:     "upload TARGET FILE...",
		Short:   "Give files to a file input, or to the button that asks for them",
		Long:    "Give files to a file input, or click a button and answer the file chooser that it opens. A remote browser is sent the bytes.\n" + targetHelp,
		Example: "  bp upload @e5 report.pdf",
		Args:    asInUsage,
	}, switchboard.Acting, func(args []string) (page.Action, error) { return page.Upload{Target: args[0], Files: args[1:]}, nil })
}

func newDownloadCmd(a *app) *cobra.Command {
	return a.actionWithResult(&cobra.Command{
		Use:   "download TARGET [FILE]",
		Short: "Click, wait for the file, and print its path",
		Long:  "Click, wait until the download is complete, and print its path. It stays in the browser's download folder unless FILE names a file or folder.\n" + targetHelp,
		Example: `  bp download @e9
  bp download '#export' sales.csv --timeout 5m`,
		Args: namedFile(1),
	}, switchboard.Acting, func(args []string) (page.Action, error) {
		return page.Download{Target: args[0], File: optionalArg(args, 1)}, nil
	}, func(tab openPage, outcome page.Outcome) error {
		return a.printOutcome(tab, outcome, outcome.Downloads[0].Path)
	})
}
