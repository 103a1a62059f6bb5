package process

import (
	"os"
	"slices"
	"strings"
)

// Environ is this process's environment without the key to saved state, which no browser or tunnel needs.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "BP_ENCRYPTION_KEY=") })
}
