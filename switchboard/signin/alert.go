package signin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

const alertTimeout = time.Minute

// alert hands the result over as data only, since a site chooses part of it.
func alert(ctx context.Context, command string, result Result, line []byte) error {
	ctx, cancel := context.WithTimeout(ctx, alertTimeout)
	defer cancel()
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	if runtime.GOOS == "windows" {
		shell = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", command)
	}
	shell.Stdin, shell.WaitDelay = bytes.NewReader(line), time.Second
	shell.Env = append(os.Environ(), "BP_HEALTH_PROFILE="+result.Profile, "BP_HEALTH_STATUS="+string(result.Status),
		"BP_HEALTH_URL="+result.URL, "BP_HEALTH_FINAL_URL="+result.FinalURL, "BP_HEALTH_REASON="+result.Reason)
	said, err := shell.CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) { // it may leave work in the background
		return fmt.Errorf("the alert command failed, and will run again at the next check: %w %.500s", err, strings.TrimSpace(string(said)))
	}
	return nil
}
