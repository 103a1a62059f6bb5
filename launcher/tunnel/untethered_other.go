//go:build !linux

package tunnel

import "os/exec"

// guardUntethered has no means here, so a bp that is killed just as it starts a command leaves it running.
func guardUntethered(*exec.Cmd) {}
