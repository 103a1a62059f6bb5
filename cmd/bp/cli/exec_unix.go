//go:build unix

package cli

import (
	"fmt"
	"syscall"
)

// become replaces bp with a program, so that no signal or exit status needs passing on.
func become(program string, args, env []string) error {
	return fmt.Errorf("cannot run %s: %w", program, syscall.Exec(program, args, env))
}
