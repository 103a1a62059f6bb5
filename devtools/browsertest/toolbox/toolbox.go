// Package toolbox finds what .ci/setup installed for the tests and the benchmark.
package toolbox

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Dir is read once, before any test moves HOME. It agrees with .ci/setup.
var Dir = func() string {
	if dir := os.Getenv("BP_TOOLS"); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".cache", "bp-dev")
}()

// Modules is the node_modules folder that holds the CDP clients and the peers.
var Modules = filepath.Join(Dir, "npm", "node_modules")

// Program looks for an executable in the toolbox, then on the system.
func Program(name string) (string, error) {
	for _, dir := range []string{filepath.Join(Dir, "node", "bin"), filepath.Join(Dir, "bin"), "/usr/sbin"} {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(name)
}

// NodeEnv lets a script require the modules, and keeps them from looking for updates.
func NodeEnv() []string {
	return []string{"NODE_PATH=" + Modules, "NO_UPDATE_NOTIFIER=1", "AGENT_BROWSER_NO_VERSION_CHECK=1"}
}
