//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// hold locks a new file through a second descriptor, so that the lock lasts from Close to the rename.
// Where the file system has no locks, nothing is held and nothing is swept.
func hold(temp *os.File) (release func(), swept bool) {
	fd, err := unix.FcntlInt(temp.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		fd = int(temp.Fd())
	}
	swept = errors.Is(unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) || errors.Is(unix.Access(temp.Name(), unix.F_OK), unix.ENOENT)
	return sync.OnceFunc(func() {
		if err == nil {
			_ = unix.Close(fd)
		}
	}), swept
}

func removeUnheld(path string) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = unix.Unlink(path)
	}
	_ = unix.Close(fd)
}
