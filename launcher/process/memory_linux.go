package process

import (
	"fmt"
	"os"
	"strconv"
)

// memoryOf reads counters. The exact proportional size would cost a walk of every page table.
func memoryOf(pid int) (own, shared int64) {
	var size, resident int64
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
	_, _ = fmt.Sscan(string(text), &size, &resident, &shared)
	page := int64(os.Getpagesize())
	return (resident - shared) * page, shared * page
}
