// Package process identifies, detaches and signals processes, always by id.
package process

import (
	"context"
	"fmt"
	"time"

	"bp/internal/peer"
)

// ID names one process for good: a pid alone is reused.
type ID struct {
	PID   int    `json:"pid"`
	Start string `json:"start"` // when it began, in the system's own terms
}

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	start, ok := startOf(pid)
	return ID{PID: pid, Start: start}, ok
}

// Alive reports whether the process still runs. A zombie does not.
func (id ID) Alive() bool {
	now, ok := Identify(id.PID)
	return ok && now == id
}

// Wait reports whether the process ended within patience and before ctx.
func (id ID) Wait(ctx context.Context, patience time.Duration) bool {
	return waitFor(ctx, patience, func() bool { return !id.Alive() })
}

func waitFor(ctx context.Context, patience time.Duration, done func() bool) bool {
	began := time.Now()
	for !done() {
		waited := time.Since(began)
		if waited > patience || ctx.Err() != nil {
			return false
		}
		time.Sleep(time.Millisecond + waited/100)
	}
	return true
}

// Describe names a process for a message, without its arguments.
func Describe(pid int) string {
	if name := Name(pid); name != "" {
		return fmt.Sprintf("%s (pid %d)", name, pid)
	}
	return fmt.Sprintf("pid %d", pid)
}

// StartedAfter reports whether a process clearly began after a moment.
func StartedAfter(pid int, moment time.Time) bool {
	const clockSlack = 3 * time.Second
	started, known := startTime(pid)
	return known && started.After(moment.Add(clockSlack))
}

// Find returns a process whose command line matches, or 0.
func Find(matches func(commandLine string) bool) int {
	for _, pid := range allPIDs() {
		if matches(CommandLine(pid)) {
			return pid
		}
	}
	return 0
}

// Listener returns the process that answers on 127.0.0.1:port, or 0 if that cannot be told.
// It is for naming a port's holder in a message. A guard asks peer.Listener, and refuses on its error.
func Listener(ctx context.Context, port int) int {
	if ctx.Err() != nil {
		return 0
	}
	pid, _ := peer.Listener(port)
	return pid
}
