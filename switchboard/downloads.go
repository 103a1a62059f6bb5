package switchboard

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/segmentio/encoding/json"
)

// downloadDir returns where a local browser saves a person's downloads. No CDP call tells.
func (b *Browser) downloadDir() string {
	var preferences struct {
		Download struct {
			Dir string `json:"default_directory"`
		} `json:"download"`
	}
	saved, _ := os.ReadFile(filepath.Join(b.Instance.DataDir, cmp.Or(b.Profile.Launch.ProfileDirectory, "Default"), "Preferences"))
	_ = json.Unmarshal(saved, &preferences)
	return cmp.Or(preferences.Download.Dir, b.Instance.Options.DownloadDir, xdg.UserDirs.Download)
}
