// Package refs numbers the refs of snapshots, so that none is ever used twice.
package refs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"bp/internal/atomicfile"
	"bp/launcher/process"
)

// One wait for the disk pays for this many refs, or for this many more pages of the same size.
const refsAhead, pagesAhead = 5000, 10

// Counter is the path of a config's ref counter.
type Counter string

// In returns the counter in a state folder.
func In(stateDir string) Counter { return Counter(filepath.Join(stateDir, "refs")) }

// Reserve returns the first of count consecutive ref numbers. No profile of
// this config ever gets one of them again, even after a power cut.
//
// The file "refs" holds a number that no ref has reached, and is on the disk
// before any ref below it is used. "refs-next" holds the exact next number and
// is written without that wait, so it counts only until the machine restarts.
func (c Counter) Reserve(ctx context.Context, count int) (first int, err error) {
	return reserveRefs(ctx, string(c), process.BootID(), count)
}

func reserveRefs(ctx context.Context, path, bootID string, count int) (first int, err error) {
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return 0, err
	}
	defer unlock()
	ceiling, err := readCeiling(path)
	if err != nil {
		return 0, err
	}
	if bootID == "" { // no restart could be noticed
		return ceiling, atomicfile.Write(path, []byte(strconv.Itoa(ceiling+count)+"\n"))
	}
	first = ceiling
	text, _ := os.ReadFile(path + "-next")
	if fields := strings.Fields(string(text)); len(fields) == 2 && fields[1] == bootID {
		if next, err := strconv.Atoi(fields[0]); err == nil && next > 0 {
			first = next
		}
	}
	if first+count > ceiling {
		if err := atomicfile.Write(path, []byte(strconv.Itoa(first+count+max(refsAhead, pagesAhead*count))+"\n")); err != nil {
			return 0, err
		}
	}
	return first, atomicfile.WriteQuick(path+"-next", fmt.Appendf(nil, "%d %s\n", first+count, bootID))
}

func readCeiling(path string) (int, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 1, nil
	} else if err != nil {
		return 0, fmt.Errorf("cannot read the ref counter: %w", err)
	}
	ceiling, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 52)
	if err != nil || ceiling == 0 {
		return 0, fmt.Errorf("the ref counter %s is damaged; write a number above every ref in use into it, or stop the browsers and delete it", path)
	}
	return int(ceiling), nil
}
