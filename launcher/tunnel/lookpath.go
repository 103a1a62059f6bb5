package tunnel

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// lookPath finds a program on the PATH of env, where exec.Command would use bp's own.
func lookPath(program string, env []string) string {
	if filepath.Base(program) != program {
		return program
	}
	for _, variable := range env {
		if name, path, _ := strings.Cut(variable, "="); name == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(name, "PATH") {
			for _, dir := range filepath.SplitList(path) {
				if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(found) {
					return found
				}
			}
		}
	}
	return program
}
