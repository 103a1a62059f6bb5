package keyring

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// CheckSystem fails if a browser with these flags could not get its cookie key
// from the one store of macOS or Windows, as is usual over SSH.
func CheckSystem(ctx context.Context, args []string) error {
	if runtime.GOOS == "darwin" {
		return checkKeychain(ctx, args)
	}
	return checkDataProtection()
}

func checkKeychain(ctx context.Context, args []string) error {
	if slices.Contains(args, "--use-mock-keychain") {
		return nil
	}
	// In the desktop's session the browser asks for a locked keychain's password, and so would the check.
	session, _ := exec.CommandContext(ctx, "launchctl", "managername").Output()
	if strings.TrimSpace(string(session)) == "Aqua" || exec.CommandContext(ctx, "security", "show-keychain-info").Run() == nil {
		return nil
	}
	return errors.New("the keychain, which holds the key to its cookies, is locked in this session, so logins would not last. " +
		"Run `security unlock-keychain` first, or start it from the desktop")
}
