package browsers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Stamp changes whenever the browser is replaced. It is empty where the file cannot
// show that: for a snap or flatpak, and outside the folders that packages install to,
// where it may be a script that runs a browser from anywhere.
func (i Install) Stamp() string {
	path, err := filepath.EvalSymlinks(i.Path)
	if err != nil || i.Confinement != "" {
		return ""
	}
	for _, packaged := range []string{"/usr/bin/", "/usr/lib/", "/usr/lib64/", "/opt/", "/Applications/"} {
		// Ubuntu's chromium-browser is a script that runs the snap.
		if info, err := os.Stat(path); err == nil && strings.HasPrefix(path, packaged) && path != "/usr/bin/chromium-browser" {
			return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return ""
}

// majorBeside reads the version from the folder that Windows' installers put beside the program.
// An earlier version's folder may linger there.
func (i Install) majorBeside() (newest int) {
	entries, _ := os.ReadDir(filepath.Dir(i.Path))
	for _, entry := range entries {
		newest = max(newest, Major(entry.Name()))
	}
	return newest
}
