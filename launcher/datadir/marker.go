package datadir

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/browsers"
)

const (
	markerName    = "bp-folder.json"
	markerVersion = 1
)

// Marker is what bp must remember about a data folder. It lives in the folder, so that it moves with it.
type Marker struct {
	Version int `json:"version"`
	// CreatedByBP is false for a folder that was a browser's first. bp never deletes logins there.
	CreatedByBP bool `json:"created_by_bp"`
	// Browser and PasswordStore are pinned: with another of either, the cookies cannot be decrypted and are dropped.
	Browser       browsers.Kind `json:"browser,omitempty"`
	PasswordStore string        `json:"password_store,omitempty"`
	// DownloadDir is the folder that bp put in the preferences, so that it can take it out again.
	DownloadDir  string `json:"download_dir,omitempty"`
	LastHeadless bool   `json:"last_headless,omitempty"`
	// Color is the theme that bp last gave the windows. FormerColor is the one that it
	// replaced, which stays if the browser dies before it saves. Any other is a person's choice.
	Color       string `json:"color,omitempty"`
	FormerColor string `json:"former_color,omitempty"`
}

// ReadMarker returns an error that wraps fs.ErrNotExist for a folder that bp has never launched.
func ReadMarker(dir string) (Marker, error) {
	path := filepath.Join(dir, markerName)
	data, err := os.ReadFile(path)
	if err != nil {
		return Marker{}, fmt.Errorf("cannot use %s as a data folder: %w", dir, err)
	}
	var marker Marker
	if err := json.Unmarshal(data, &marker); err != nil {
		return Marker{}, fmt.Errorf("%s is damaged (%w); delete it, and bp will write it anew", path, err)
	}
	if marker.Version > markerVersion {
		return Marker{}, fmt.Errorf("%s comes from a newer bp; upgrade this one", path)
	}
	return marker, nil
}

// Write stores the marker in dir.
func (m Marker) Write(dir string) error {
	m.Version = markerVersion
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, markerName), append(data, '\n'))
}
