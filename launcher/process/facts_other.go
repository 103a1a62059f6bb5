//go:build !linux

package process

import (
	"strings"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

func handle(pid int) *ps.Process {
	return &ps.Process{Pid: int32(pid)}
}

// BootID is empty, since only Linux is asked for one.
func BootID() string { return "" }

func startTime(pid int) (time.Time, bool) {
	millis, err := handle(pid).CreateTime()
	return time.UnixMilli(millis), err == nil
}

// Name returns the name of a process's program, or "".
func Name(pid int) string {
	name, _ := handle(pid).Name()
	return name
}

// Parent returns the pid of a process's parent, or 0.
func Parent(pid int) int {
	parent, _ := handle(pid).Ppid()
	return int(parent)
}

// CommandLine returns a process's arguments joined by spaces. It is empty if they cannot be read.
func CommandLine(pid int) string {
	args, _ := handle(pid).CmdlineSlice()
	return strings.Join(args, " ")
}

func allPIDs() (pids []int) {
	found, _ := ps.Pids()
	for _, pid := range found {
		pids = append(pids, int(pid))
	}
	return pids
}

// OpenFiles returns the paths that a process has open, as far as they can be seen. On macOS none can.
func OpenFiles(pid int) (paths []string) {
	files, _ := handle(pid).OpenFiles()
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// Program returns the name of a process's executable, or "".
func Program(pid int) string {
	if pid == 0 {
		return ""
	}
	return Name(pid)
}
