//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Detach makes cmd outlive bp: it gets a session of its own and none of the
// descriptors that bp's caller handed down, so no pipe stays open for its sake.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	highest := 2
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && isInherited(fd) {
			highest = max(highest, fd)
		}
	}
	cmd.ExtraFiles = make([]*os.File, highest-2) // a nil entry is closed in the child
}

// MayEndWithCaller is false, since a detached process has a session of its own.
func MayEndWithCaller() bool { return false }

// Interrupt asks the process to quit. Chromium saves its cookies on SIGINT, and often not on SIGTERM.
func (id ID) Interrupt() {
	if id.Alive() {
		_ = syscall.Kill(id.PID, syscall.SIGINT)
		_ = syscall.Kill(id.PID, syscall.SIGCONT)
	}
}

// Kill ends the process at once, with its whole group if it leads one.
func (id ID) Kill() {
	if id.Alive() && syscall.Kill(-id.PID, syscall.SIGKILL) != nil {
		_ = syscall.Kill(id.PID, syscall.SIGKILL)
	}
}

// Group returns the process group of pid, or 0.
func Group(pid int) int {
	group, err := syscall.Getpgid(pid)
	if err != nil {
		return 0
	}
	return group
}

// Leads reports whether pid is this detached process, or one that it started.
func (id ID) Leads(pid int) bool { return Group(pid) == id.PID }

// WaitGroup reports whether every process of a group ended within patience.
func WaitGroup(ctx context.Context, group int, patience time.Duration) bool {
	if group <= 1 || syscall.Kill(-group, 0) != nil {
		return true
	}
	// Signal 0 also finds zombies, which a container's first process may never reap.
	members := allPIDs()
	return waitFor(ctx, patience, func() bool {
		members = slices.DeleteFunc(members, func(pid int) bool {
			if Group(pid) != group {
				return true
			}
			_, alive := startOf(pid)
			return !alive
		})
		return len(members) == 0
	})
}

func isInherited(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}
