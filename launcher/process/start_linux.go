package process

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// startOf counts in ticks since boot. A wall-clock start time moves when the
// clock is set, which would disown a running browser.
func startOf(pid int) (string, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return "", false
	}
	// The name, in parentheses, may hold anything; proc(5) numbers the rest from 3.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const state, threads, startTime = 3 - 3, 20 - 3, 22 - 3
	if len(fields) <= startTime {
		return "", false
	}
	// A dying process shows as a zombie while its other threads still hold its files.
	ended := (fields[state] == "Z" || fields[state] == "X") && (fields[threads] == "1" || fields[threads] == "0")
	return bootID() + "/" + fields[startTime], !ended
}
