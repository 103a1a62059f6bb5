//go:build linux

package drill

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"bp/launcher/process"
)

// relative is a process that descends from the test.
type relative struct {
	process.ID
	parent, session int
	commandLine     string
}

func (r relative) String() string { return fmt.Sprintf("%d: %.200s", r.PID, r.commandLine) }

// adoptOrphans keeps detached processes among the test's descendants, so that
// none can hide, and no process of anyone else's is ever taken for the drill's.
func adoptOrphans(t *testing.T) {
	must(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	t.Cleanup(func() { must(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)) })
}

// descendants lists the live processes below root.
func descendants(root int) []relative {
	children := map[int][]relative{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		r, state, group := relative{ID: process.ID{PID: pid}}, "", 0
		if _, err := fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &r.parent, &group, &r.session); err == nil {
			children[r.parent] = append(children[r.parent], r)
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
		found[i].ID, _ = process.Identify(found[i].PID)
		found[i].commandLine = process.CommandLine(found[i].PID)
	}
	return slices.DeleteFunc(found, func(r relative) bool { return !r.Alive() })
}

// reapOrphans does the job of init. No command of the test's may be about to end.
func reapOrphans() {
	for {
		if pid, _ := unix.Wait4(-1, nil, unix.WNOHANG, nil); pid <= 0 {
			return
		}
	}
}

// browserOn finds the main process of the test's browser on a data folder or, until there is one, its wrapper script.
func browserOn(dataDir string) (wrapper process.ID, found bool) {
	for _, r := range descendants(os.Getpid()) {
		switch {
		case !strings.Contains(r.commandLine, " --user-data-dir="+dataDir), strings.Contains(r.commandLine, " --type="):
		case !strings.HasPrefix(r.commandLine, "/bin/"):
			return r.ID, true
		case r.PID == r.session:
			wrapper, found = r.ID, true
		}
	}
	return wrapper, found
}
