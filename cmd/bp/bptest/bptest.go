// Package bptest runs the real bp binary in a throwaway home.
package bptest

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bp/switchboard/boardtest"
)

// Binary returns the path of bp, built as it is released.
func Binary(t testing.TB) string {
	t.Helper()
	return boardtest.Binary(t)
}

// User is someone at a shell with a bp home of their own.
type User struct {
	*boardtest.Home
	// Env is added to every command's environment.
	Env []string
	t   testing.TB
}

// New returns a user whose config is written as for boardtest.Home.WriteConfig.
func New(t testing.TB, configText string) *User {
	t.Helper()
	env := watchRaces(t) // first, so that it also hears of the switchboard's last moments
	return &User{Home: boardtest.New(t, configText), Env: env, t: t}
}

// With returns the same user with more variables set.
func (u *User) With(env ...string) *User {
	return &User{Home: u.Home, Env: slices.Concat(u.Env, env), t: u.t}
}

// Command returns bp with the arguments expanded, to be run in the home. It is killed when the test ends.
func (u *User) Command(args ...string) *exec.Cmd {
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = u.Expand(arg)
	}
	cmd := exec.CommandContext(u.t.Context(), Binary(u.t), expanded...)
	cmd.Dir, cmd.Env = u.Dir, slices.Concat(os.Environ(), []string{"BP_HOME=" + u.Dir}, u.Env)
	return cmd
}

// Result is what a command left behind.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs bp, whatever comes of it.
func (u *User) Try(args ...string) Result {
	var stdout, stderr strings.Builder
	cmd := u.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{Stderr: err.Error(), Code: -1}
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run runs bp, which must succeed, and returns its standard output without the last newline.
func (u *User) Run(args ...string) string {
	u.t.Helper()
	return strings.TrimSuffix(u.Expect(0, "", args...).Stdout, "\n")
}

// Expect runs bp, which must exit with code and have some text in its standard error.
func (u *User) Expect(code int, inStderr string, args ...string) Result {
	u.t.Helper()
	result := u.Try(args...)
	if result.Code != code || !strings.Contains(result.Stderr, u.Expand(inStderr)) {
		u.t.Fatalf("bp %s: want exit %d and %q, got exit %d\nstdout: %s\nstderr: %s", strings.Join(args, " "), code, inStderr, result.Code, result.Stdout, result.Stderr)
	}
	return result
}

// JSON runs bp with --json and decodes what it prints.
func JSON[T any](u *User, args ...string) (value T) {
	u.t.Helper()
	printed := u.Run(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(printed), &value); err != nil {
		u.t.Fatalf("bp %s printed no single JSON value: %v\n%s", strings.Join(args, " "), err, printed)
	}
	return value
}
