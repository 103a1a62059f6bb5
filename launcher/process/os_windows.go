package process

import (
	"context"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Detach makes cmd outlive bp and its console. Go hands a child no other handles.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// Interrupt does nothing: a process with no console receives no Ctrl-C.
func (ID) Interrupt() {}

// Kill ends the process at once. Chromium's job object takes its helpers along.
func (id ID) Kill() {
	if id.Alive() {
		_ = handle(id.PID).Kill()
	}
}

// Group returns 0, since Windows has no process groups to wait for.
func Group(int) int { return 0 }

// WaitGroup has nothing to wait for.
func WaitGroup(context.Context, int, time.Duration) bool { return true }
