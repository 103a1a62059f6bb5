package process

import (
	"errors"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Agents' shells and MCP clients run bp in a job that kills what is left in it, and that a child may
// not leave. A new process joins its parent's job, so bp names a process outside the job as the parent.

// jobLetsGo reports whether the innermost job that bp runs in has one of these limits, which let children leave it.
func jobLetsGo(flags uint32) bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&flags != 0
}

// MayEndWithCaller reports whether even a detached process stays in the job of the program that ran bp.
func MayEndWithCaller() bool {
	return !isInNoJob(windows.CurrentProcess()) && parentOutsideJob() == 0 &&
		!jobLetsGo(windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK|windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK)
}

var outside struct {
	sync.Mutex
	parent windows.Handle // never closed, since a command that is about to start may hold it
}

// parentOutsideJob returns a running process of this user that can be given children, or 0.
func parentOutsideJob() windows.Handle {
	outside.Lock()
	defer outside.Unlock()
	if outside.parent == 0 || !isRunning(outside.parent) {
		outside.parent = findParentOutsideJob()
	}
	return outside.parent
}

// findParentOutsideJob prefers the nearest ancestor, and then the desktop's shell.
func findParentOutsideJob() windows.Handle {
	// A child also gets its parent's token, and a sandbox's restrictions are to stay.
	restricted, err := windows.GetCurrentProcessToken().IsRestricted()
	if restricted || err != nil && !errors.Is(err, windows.ERROR_INVALID_FUNCTION) { // Wine has no such tokens
		return 0
	}
	for child, depth := os.Getpid(), 0; depth < deepestAncestor; depth++ {
		pid := Parent(child)
		if !isOlder(pid, child) { // it has ended, and its pid may be another's
			break
		}
		if parent := openAsParent(pid); parent != 0 {
			return parent
		}
		child = pid
	}
	var shell uint32
	if _, err := windows.GetWindowThreadProcessId(windows.GetShellWindow(), &shell); err != nil {
		return 0
	}
	return openAsParent(int(shell))
}

func isOlder(pid, other int) bool {
	started, known := startTime(pid)
	otherStarted, otherKnown := startTime(other)
	return known && otherKnown && !started.After(otherStarted)
}

// openAsParent returns 0 unless the process is this user's, runs in no job and lets bp give it children.
func openAsParent(pid int) windows.Handle {
	const access = windows.PROCESS_CREATE_PROCESS | windows.PROCESS_DUP_HANDLE | windows.PROCESS_QUERY_INFORMATION | windows.SYNCHRONIZE
	parent, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return 0
	}
	if !isRunning(parent) || !isInNoJob(parent) || !actsAsThisProcess(parent) {
		_ = windows.CloseHandle(parent)
		return 0
	}
	return parent
}

func isRunning(process windows.Handle) bool {
	event, err := windows.WaitForSingleObject(process, 0)
	return err == nil && event == uint32(windows.WAIT_TIMEOUT)
}

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

func isInNoJob(process windows.Handle) bool {
	const anyJob = 0
	var inJob int32
	answered, _, _ := isProcessInJob.Call(uintptr(process), anyJob, uintptr(unsafe.Pointer(&inJob)))
	return answered != 0 && inJob == 0
}

// actsAsThisProcess reports whether a process has this one's user, and is as elevated.
func actsAsThisProcess(process windows.Handle) bool {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer func() { _ = token.Close() }()
	own := windows.GetCurrentProcessToken()
	theirs, theirsErr := token.GetTokenUser()
	ours, oursErr := own.GetTokenUser()
	return errors.Join(theirsErr, oursErr) == nil && theirs.User.Sid.Equals(ours.User.Sid) && token.IsElevated() == own.IsElevated()
}
