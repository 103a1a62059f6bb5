package tunnel

import (
	"os/exec"
	"syscall"
)

// killEarlyWithParent has the kernel kill a detached command with bp, which covers the moment before killWithParent.
func killEarlyWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
