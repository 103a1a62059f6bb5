package cli

import (
	"os"
	"os/exec"
	"os/signal"
)

// become runs a program and ends with its exit code. The console hands it Ctrl-C itself.
func become(program string, args, env []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(program, args[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	return exitCode(cmd.ProcessState.ExitCode())
}
