// Package tuitest runs a program in a real terminal, and stands in for browsers that are huge or mute.
package tuitest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Tmux is a tmux server of its own, with one pane.
type Tmux struct {
	socket string
	env    []string
}

// StartTmux runs a command in a new terminal. The server's socket goes in dir, which is also the working directory.
func StartTmux(dir string, env []string, width, height int, command ...string) (*Tmux, error) {
	t := &Tmux{socket: filepath.Join(dir, "tmux.socket"), env: append(env[:len(env):len(env)], "TMUX=", "LC_ALL=C.UTF-8", "SHELL=/bin/sh")}
	_, err := t.Run(append([]string{"new-session", "-d", "-c", dir, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "--"}, command...)...)
	return t, err
}

// Run runs a tmux command, and returns what it prints.
func (t *Tmux) Run(args ...string) (string, error) {
	cmd := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", t.socket}, args...)...)
	cmd.Env = t.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("tmux %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return string(out), nil
}

// Close ends the server, and hangs up on its program.
func (t *Tmux) Close() {
	_, _ = t.Run("kill-server")
}
