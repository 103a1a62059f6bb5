package process

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// deepestAncestor bounds a walk up the parents, of which reused pids can make a circle.
const deepestAncestor = 16

// Detach makes cmd outlive bp, its console and its job. Go hands a child no other handles.
// It gets a hidden console, since with none each of its own children would open a window.
func Detach(cmd *exec.Cmd) {
	attributes := &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	// Only the innermost job can be looked at. One that is harmless, as Node.js's is, may be inside one that is not.
	if !isInNoJob(windows.CurrentProcess()) {
		attributes.ParentProcess = syscall.Handle(parentOutsideJob())
		// An SSH session's job lets children go. Asking to leave any other fails the start.
		if attributes.ParentProcess == 0 && jobLetsGo(windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK) {
			attributes.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
		}
	}
	cmd.SysProcAttr = attributes
}

// HandDown has a detached command inherit handles, and returns their values as it will see them. They
// are copies in the process that will be its parent, which release closes once the command has started.
func HandDown(cmd *exec.Cmd, handles []windows.Handle) (inherited []uintptr, release func(), err error) {
	parent := cmp.Or(windows.Handle(cmd.SysProcAttr.ParentProcess), windows.CurrentProcess())
	var copies []syscall.Handle
	release = func() {
		for _, copied := range copies {
			// It fails only if the parent has ended, which has closed them too.
			_ = windows.DuplicateHandle(parent, windows.Handle(copied), 0, nil, 0, false, windows.DUPLICATE_CLOSE_SOURCE)
		}
	}
	for _, handle := range handles {
		var copied windows.Handle
		if err := windows.DuplicateHandle(windows.CurrentProcess(), handle, parent, &copied, 0, true, windows.DUPLICATE_SAME_ACCESS); err != nil {
			release()
			return nil, nil, os.NewSyscallError("DuplicateHandle", err)
		}
		copies, inherited = append(copies, syscall.Handle(copied)), append(inherited, uintptr(copied))
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = copies
	return inherited, release, nil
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
	for depth := 0; pid != id.PID && pid != 0 && depth < deepestAncestor; depth++ {
		pid = Parent(pid)
	}
	return pid == id.PID
}

// WaitGroup has nothing to wait for.
func WaitGroup(context.Context, int, time.Duration) bool { return true }
