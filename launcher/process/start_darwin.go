package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// startOf asks the kernel itself, since gopsutil counts a zombie as alive. A
// browser stays one when its parent is the command that `bp exec` became.
func startOf(pid int) (string, bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 {
		return "", false
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano()/1e6, 10), info.Proc.P_stat != zombie
}
