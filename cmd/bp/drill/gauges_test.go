//go:build linux

package drill

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ps "github.com/shirou/gopsutil/v4/process"
)

// gauges follow what must not grow with use.
type gauges struct {
	stateDir string
	pids     map[string]int
	series   map[gauge][]int
}

type gauge struct {
	name  string
	slack int // how much growth is noise
}

func newGauges(stateDir string, pids map[string]int) *gauges {
	return &gauges{stateDir, pids, map[gauge][]int{}}
}

func (g *gauges) note(name string, slack, value int) {
	g.series[gauge{name, slack}] = append(g.series[gauge{name, slack}], value)
}

func (g *gauges) read(t *testing.T) {
	for name, pid := range g.pids {
		process := &ps.Process{Pid: int32(pid)}
		memory, err := process.MemoryInfo()
		must(t, err)
		files, err := process.NumFDs()
		must(t, err)
		g.note(name+": memory, KB", 3000, int(memory.RSS>>10))
		g.note(name+": open files", 6, int(files))
	}
	var files, bytes int
	_ = filepath.WalkDir(g.stateDir, func(_ string, entry fs.DirEntry, err error) error {
		// The action log grows up to a bound of its own, which a run does not reach.
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "actions.") {
			if info, err := entry.Info(); err == nil {
				files, bytes = files+1, bytes+int(info.Size())
			}
		}
		return nil
	})
	g.note("state and logs: files", 4, files)
	g.note("state and logs: KB", 64, bytes>>10)
}

// judge compares the last quarter of the run with the second. The first is for warming up, which is all that a short run does.
func (g *gauges) judge(t *testing.T) {
	for _, key := range slices.SortedFunc(maps.Keys(g.series), func(a, b gauge) int { return strings.Compare(a.name, b.name) }) {
		values := g.series[key]
		quarter := len(values) / 4
		if !long || quarter == 0 {
			return
		}
		early, late := median(values[quarter:2*quarter]), median(values[len(values)-quarter:])
		t.Logf("%-28s %6d in the second quarter, %6d in the last, %6d at most", key.name, early, late, slices.Max(values))
		if late > early+key.slack {
			t.Errorf("%s grew from %d to %d", key.name, early, late)
		}
	}
}

func median(values []int) int {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
