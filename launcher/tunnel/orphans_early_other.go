//go:build !linux

package tunnel

import "os/exec"

// killEarlyWithParent has no means here, so a bp that is killed just as it starts a command leaves it running.
func killEarlyWithParent(*exec.Cmd) {}
