package datadir

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"bp/launcher/process"
)

const (
	lockName   = "SingletonLock"
	socketName = "SingletonSocket"
)

// Lock is the link by which Chromium claims a data folder on Linux and macOS.
type Lock struct {
	Path string
	Host string
	PID  int
	made time.Time
}

// ReadLock returns the folder's lock, if it has one.
func ReadLock(dir string) (Lock, bool) {
	path := filepath.Join(dir, lockName)
	target, err := os.Readlink(path)
	info, statErr := os.Lstat(path)
	dash := strings.LastIndexByte(target, '-')
	if err != nil || statErr != nil || dash < 0 {
		return Lock{}, false
	}
	pid, _ := strconv.Atoi(target[dash+1:])
	return Lock{Path: path, Host: target[:dash], PID: pid, made: info.ModTime()}, true
}

// IsLocal reports whether this machine made the lock. A Mac's host name
// changes with its network, and there the browser ignores it too.
func (l Lock) IsLocal() bool {
	host, _ := os.Hostname()
	return l.Host == host || runtime.GOOS == "darwin"
}

// IsStale reports whether the lock's owner is known to be gone. One on another host never is.
func (l Lock) IsStale() bool {
	if !l.IsLocal() {
		return false
	}
	// A confined browser writes a pid that means nothing here, but it answers on its socket.
	if socket, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(l.Path), socketName)); err == nil {
		if conn, err := net.DialTimeout("unix", socket, time.Second); err == nil {
			_ = conn.Close()
			return false
		}
	}
	return process.CommandLine(l.PID) == "" || process.StartedAfter(l.PID, l.made)
}

// clearStaleLock removes what a crashed browser claimed the folder with,
// which includes a folder of its own among the system's temporary files.
func clearStaleLock(dir string) {
	lock, locked := ReadLock(dir)
	if !locked || !lock.IsStale() {
		return
	}
	SocketOf(dir).Remove()
	_ = os.Remove(lock.Path)
}

// Socket is where a browser listens for further launches on its data folder. It may be empty.
type Socket string

// SocketOf returns the socket that a data folder links to.
func SocketOf(dir string) Socket {
	path, _ := os.Readlink(filepath.Join(dir, socketName))
	return Socket(path)
}

// Remove deletes the socket of a browser that has gone, and the folder that was made for it.
func (s Socket) Remove() {
	if socket := string(s); filepath.IsAbs(socket) && filepath.Base(socket) == socketName {
		for _, path := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
			_ = os.Remove(path)
		}
	}
}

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
