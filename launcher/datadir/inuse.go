package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"bp/launcher/process"
)

// InUseError says that a browser on this machine runs on the folder.
type InUseError struct {
	Dir string
	PID int
}

func (e *InUseError) Error() string {
	return fmt.Sprintf("the data folder %s is in use by %s; quit that browser first", e.Dir, process.Describe(e.PID))
}

// CheckFree fails if a browser runs, or may run, on the folder. It changes nothing.
func CheckFree(dir string) error {
	lock, locked := ReadLock(dir)
	switch {
	case !locked:
		// Windows and the headless shell leave no lock to read.
		if pid := process.Find(func(commandLine string) bool { return namedIn(commandLine, dir) }); pid != 0 {
			return &InUseError{Dir: dir, PID: pid}
		}
		if runtime.GOOS == "windows" && isHeldOpen(filepath.Join(dir, "lockfile")) {
			return fmt.Errorf("the data folder %s is in use by a browser that bp cannot see, such as an administrator's; quit that browser first", dir)
		}
	case !lock.IsLocal():
		return fmt.Errorf("the data folder %s is locked by pid %d on the host %q. If no browser runs on it there "+
			"(a replaced container leaves such a lock), delete %s and try again; the logins stay", dir, lock.PID, lock.Host, lock.Path)
	case !lock.IsStale():
		return &InUseError{Dir: dir, PID: lock.PID}
	}
	return nil
}

// isHeldOpen reports whether a file exists but takes no writer, as Chromium's "lockfile" does on Windows while it runs.
func isHeldOpen(path string) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return err != nil && !os.IsNotExist(err)
}

// IsRunBy reports whether the browser process pid runs on the folder.
func IsRunBy(dir string, pid int) bool {
	if lock, locked := ReadLock(dir); locked && lock.IsLocal() && lock.PID == pid && !process.StartedAfter(pid, lock.made) {
		return true
	}
	return namedIn(process.CommandLine(pid), dir)
}

// namedIn reports whether a command line is that of a browser's main process on dir.
func namedIn(commandLine, dir string) bool {
	const flag = " --user-data-dir="
	at := strings.LastIndex(commandLine, flag) // the last one counts
	if at < 0 || strings.Contains(commandLine, " --type=") {
		return false
	}
	// A shell whose script mentions the flag is no browser.
	if _, rest, _ := strings.Cut(commandLine, " "); strings.HasPrefix(rest, "-c ") || strings.HasPrefix(rest, "-lc ") {
		return false
	}
	value := commandLine[at+len(flag):]
	for _, next := range []string{" --", " about:", " http://", " https://"} {
		value, _, _ = strings.Cut(value, next)
	}
	return filepath.IsAbs(value) && Key(Resolve(filepath.Clean(value))) == Key(Resolve(dir))
}
