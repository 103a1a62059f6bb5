package tunnel

import (
	"os/exec"
	"syscall"
)

// guardUntethered has the kernel kill a detached command with bp, which covers the moment before it is tethered.
func guardUntethered(cmd *exec.Cmd) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
