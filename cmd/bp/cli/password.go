package cli

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"
)

// passwordPrompt returns what asks a person for a password without showing it, or nil if standard input is no terminal.
func (a *app) passwordPrompt(ctx context.Context) func() (string, error) {
	input, isFile := a.stdin.(*os.File)
	if !isFile || !isTerminal(input) {
		return nil
	}
	return func() (string, error) {
		before, err := term.GetState(int(input.Fd()))
		if err != nil {
			return "", err
		}
		fmt.Fprint(a.stderr, "Password: ")
		defer fmt.Fprintln(a.stderr)
		var password []byte
		done := make(chan error, 1)
		go func() {
			var err error
			password, err = term.ReadPassword(int(input.Fd()))
			done <- err
		}()
		select {
		case err := <-done:
			return string(password), err
		case <-ctx.Done():
			_ = term.Restore(int(input.Fd()), before)
			return "", ctx.Err()
		}
	}
}
