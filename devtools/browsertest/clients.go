package browsertest

import (
	"os"
	"os/exec"
	"testing"

	"bp/devtools/browsertest/toolbox"
)

// Program returns the path of a program that the tests need.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := toolbox.Program(name)
	if err != nil {
		t.Fatalf("%s is not installed; `make test` installs it", name)
	}
	return path
}

// Node returns a command that runs Node.js with the real CDP clients within
// reach of require(). It is killed when the test ends.
func Node(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Program(t, "node"), args...)
	cmd.Env = append(os.Environ(), toolbox.NodeEnv()...)
	return cmd
}
