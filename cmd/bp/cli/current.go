package cli

import (
	"github.com/spf13/cobra"
)

func newCurrentCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "current",
		Short: "Print the profile that a command here would use",
		Long: `Print the profile that a command here would use: the one named by --profile or BP_PROFILE, else the one
whose "folders" hold the working directory, else the active one. It exits with 3 if there is none.
No browser is asked, so it is quick enough for a shell prompt.`,
		Example: `  bp current
  bp current --json    # also says what chose it`,
		Args: asInUsage,
		RunE: func(cmd *cobra.Command, _ []string) error {
			board, err := a.board()
			if err != nil {
				return err
			}
			profile, err := board.Lookup(a.profile)
			if err != nil {
				return err
			}
			chosenBy := "active"
			if cmd.Flags().Changed("profile") {
				chosenBy = "flag"
			} else if a.profile != "" {
				chosenBy = "BP_PROFILE"
			} else if claimant, _, _ := board.FolderProfile(); claimant != nil {
				chosenBy = "folder"
			}
			return a.result(struct {
				Name     string `json:"name"`
				ChosenBy string `json:"chosen_by"`
			}{profile.Name, chosenBy}, profile.Name)
		},
	}
}
