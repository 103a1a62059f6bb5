package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
)

const (
	tempSuffix = ".bp.tmp"
	// sweepLimit keeps a write into a huge folder quick.
	sweepLimit = 1000
)

// createTemp makes a temporary file that no sweep takes until release is called or this process dies.
func createTemp(dir, base string) (temp *os.File, release func(), err error) {
	base = strings.ToValidUTF8(base[:min(len(base), 100)], "") // a name may be as long as the system allows
	for {
		if temp, err = os.CreateTemp(dir, "."+base+".*"+tempSuffix); err != nil {
			return nil, nil, err
		}
		release, swept := hold(temp)
		if !swept {
			return temp, release, nil
		}
		release()
		_ = temp.Close()
	}
}

// sweep removes the temporary files of writers that were killed. They may be large, or hold a secret.
func sweep(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	names, _ := folder.Readdirnames(sweepLimit)
	_ = folder.Close()
	for _, name := range names {
		if strings.HasPrefix(name, ".") && strings.HasSuffix(name, tempSuffix) {
			removeUnheld(filepath.Join(dir, name))
		}
	}
}
