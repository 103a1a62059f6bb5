//go:build !linux && !darwin

package process

import (
	"strconv"

	ps "github.com/shirou/gopsutil/v4/process"
)

func startOf(pid int) (string, bool) {
	if exists, _ := ps.PidExists(int32(pid)); !exists || pid == 0 {
		return "", false
	}
	millis, err := handle(pid).CreateTime()
	return strconv.FormatInt(millis, 10), err == nil
}
