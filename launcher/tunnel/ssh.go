package tunnel

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// OpenSSH forwards to a port on a destination's loopback. Its near end is never a port, which would be open to every local user.
func OpenSSH(ctx context.Context, destination string, port int, command Command) (*Tunnel, error) {
	if runtime.GOOS == "windows" { // its OpenSSH cannot listen on a Unix socket
		return sshOnStdio(ctx, destination, port, command)
	}
	return sshOnSocket(ctx, destination, port, command)
}

// sshOnSocket logs in once, and listens in a private folder.
func sshOnSocket(ctx context.Context, destination string, port int, command Command) (*Tunnel, error) {
	dir, err := os.MkdirTemp("", "bp-ssh") // a socket's path must be short
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "cdp")
	command.Args = sshArgs(destination, "-L", socket+":127.0.0.1:"+strconv.Itoa(port))
	t, err := open(ctx, command, "unix", socket, dir)
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return t, err
}

// sshOnStdio logs in for each connection.
func sshOnStdio(ctx context.Context, destination string, port int, command Command) (*Tunnel, error) {
	command.Args = sshArgs(destination, "-W", "127.0.0.1:"+strconv.Itoa(port))
	return openStdio(ctx, command)
}

func sshArgs(destination, how, forward string) []string {
	return []string{
		"ssh", "-N",
		"-o", "BatchMode=yes", // nobody is there to answer a prompt
		"-o", "ControlPath=none", // a shared master would keep the forward after bp has gone
		"-o", "ExitOnForwardFailure=no", // the user's own session may hold the forwards that their config adds
		"-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3",
		how, forward,
		"--", destination,
	}
}
