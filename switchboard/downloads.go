package switchboard

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"
)

// downloadDirs lists where a local browser may save a file. No CDP call tells,
// short of one that would redirect the downloads of everyone in the browser.
func (b *Browser) downloadDirs() []string {
	var preferences struct {
		Download struct {
			Dir string `json:"default_directory"`
		} `json:"download"`
	}
	saved, _ := os.ReadFile(filepath.Join(b.Instance.DataDir, cmp.Or(b.Profile.Launch.ProfileDirectory, "Default"), "Preferences"))
	_ = json.Unmarshal(saved, &preferences)
	home, _ := os.UserHomeDir()
	dirs := []string{b.Instance.Options.DownloadDir, preferences.Download.Dir}
	if cmp.Or(dirs...) == "" {
		dirs = append(dirs, xdg.UserDirs.Download, filepath.Join(home, "Downloads"))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
}
