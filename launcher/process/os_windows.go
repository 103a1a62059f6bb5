package process

import (
	"context"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach makes cmd outlive bp and its console. Go hands a child no other handles.
// It gets a hidden console, since with none each of its own children would open a window.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	if mayLeaveJob() {
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
}

// mayLeaveJob reports whether bp runs in a job that lets children go. An SSH
// session's does, and kills those that stay. Asking to leave any other fails the start.
func mayLeaveJob() bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

// Interrupt does nothing: Ctrl-C reaches only the processes of bp's own console.
func (ID) Interrupt() {}

// Kill ends the process at once. Chromium's job object takes its helpers along.
func (id ID) Kill() {
	if id.Alive() {
		_ = handle(id.PID).Kill()
	}
}

// Group returns 0, since Windows has no process groups to wait for.
func Group(int) int { return 0 }

// Leads reports whether pid is this detached process, or one that it started.
func (id ID) Leads(pid int) bool {
	const deepest = 8 // reused pids can make a circle of parents
	for depth := 0; pid != id.PID && pid != 0 && depth < deepest; depth++ {
		pid = Parent(pid)
	}
	return pid == id.PID
}

// WaitGroup has nothing to wait for.
func WaitGroup(context.Context, int, time.Duration) bool { return true }
