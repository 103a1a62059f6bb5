package browsers

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// EverydayDirsOf lists where one browser's stable release may keep its default data folder.
func EverydayDirsOf(kind Kind) []string {
	at := slices.IndexFunc(catalog, func(p product) bool { return p.kind == kind })
	if at < 0 || kind == HeadlessShell {
		return nil
	}
	home, _ := os.UserHomeDir()
	dirs := catalog[at].everydayDirs(runtime.GOOS, home, systemFolder)
	stable := filepath.Base(dirs[0])
	dirs = slices.Compact(slices.DeleteFunc(dirs, func(dir string) bool { return filepath.Base(dir) != stable }))
	if runtime.GOOS == "windows" {
		dirs[0] = filepath.Join(dirs[0], "User Data")
	}
	return dirs
}
