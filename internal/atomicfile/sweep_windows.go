package atomicfile

import (
	"os"
	"time"
)

// hold has nothing to do: Windows removes no file that is open.
func hold(*os.File) (release func(), swept bool) { return func() {}, false }

// removeUnheld spares a young file, which may be between its Close and its rename.
func removeUnheld(path string) {
	if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Remove(path)
	}
}
