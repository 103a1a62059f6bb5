package process

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Linux reads /proc itself, since linking gopsutil's process package would
// have every command read the processor statistics as it starts.

// Fields of /proc/PID/stat, by their numbers in proc(5).
const (
	statName    = 2
	statState   = 3
	statParent  = 4
	statThreads = 20
	statStart   = 22
)

// stat returns the fields of a process, all empty if there is none.
func stat(pid int) (fields [statStart + 1]string) {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name, in parentheses, may hold anything.
	if opening, closing := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')'); 0 < opening && opening < closing {
		fields[statName] = string(text[opening+1 : closing])
		copy(fields[statState:], strings.Fields(string(text[closing+1:])))
	}
	return fields
}

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// BootID changes when the machine restarts.
func BootID() string { return bootID() }

// startOf counts in ticks since boot. A wall-clock start time moves when the
// clock is set, which would disown a running browser.
func startOf(pid int) (string, bool) {
	fields := stat(pid)
	// A dying process shows as a zombie while its other threads still hold its files.
	ended := (fields[statState] == "Z" || fields[statState] == "X") && (fields[statThreads] == "1" || fields[statThreads] == "0")
	return bootID() + "/" + fields[statStart], fields[statStart] != "" && !ended
}

func startTime(pid int) (time.Time, bool) {
	const tick = 10 * time.Millisecond // USER_HZ
	var uptime unix.Timespec
	ticks, err := strconv.ParseInt(stat(pid)[statStart], 10, 64)
	if err != nil || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return time.Time{}, false
	}
	return time.Now().Add(time.Duration(ticks)*tick - time.Duration(uptime.Nano())), true
}

// Name returns the name of a process's program, or "".
func Name(pid int) string {
	return stat(pid)[statName]
}

// Parent returns the pid of a process's parent, or 0.
func Parent(pid int) int {
	parent, _ := strconv.Atoi(stat(pid)[statParent])
	return parent
}

// CommandLine returns a process's arguments joined by spaces, which is all
// that can be had of Chromium's. It is empty if they cannot be read.
func CommandLine(pid int) string {
	args, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.ReplaceAll(strings.TrimRight(string(args), "\x00"), "\x00", " ")
}

func allPIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// OpenFiles returns the paths that a process has open, as far as they can be seen.
func OpenFiles(pid int) (paths []string) {
	dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path, err := os.Readlink(dir + entry.Name()); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// Program returns the name of a process's executable, or "". Unlike Name, it is not that of a thread, such as Node.js's "MainThread".
func Program(pid int) string {
	if path, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe"); err == nil {
		return filepath.Base(strings.TrimSuffix(path, " (deleted)"))
	}
	return Name(pid)
}
