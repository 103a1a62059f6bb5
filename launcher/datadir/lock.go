package datadir

import (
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
