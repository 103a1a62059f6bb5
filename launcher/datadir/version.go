package datadir

import (
	"bytes"
	"os"
	"path/filepath"

	"bp/launcher/browsers"
)

// VersionPath is the file in which a browser notes its version when it starts on a folder.
func VersionPath(dir string) string { return filepath.Join(dir, "Last Version") }

// LastMajor returns the major version of the browser that last ran on a folder, or 0.
func LastMajor(dir string) int {
	text, _ := os.ReadFile(VersionPath(dir))
	// On Windows the file is UTF-16, with no byte order mark.
	return browsers.Major(string(bytes.ReplaceAll(text, []byte{0}, nil)))
}
