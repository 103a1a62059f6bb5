package tunnel

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// OpenSSH forwards to a port on a destination's loopback. Its near end is a
// socket in a private folder, since a port would be open to every local user.
func OpenSSH(ctx context.Context, destination string, port int, command Command) (*Tunnel, error) {
	dir, err := os.MkdirTemp("", "bp-ssh") // a socket's path must be short
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "cdp")
	command.Args = []string{
		"ssh", "-N",
		"-o", "BatchMode=yes", // nobody is there to answer a prompt
		"-o", "ControlPath=none", // a shared master would keep the forward after bp has gone
		"-o", "ExitOnForwardFailure=no", // the user's own session may hold the forwards that their config adds
		"-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3",
		"-L", socket + ":127.0.0.1:" + strconv.Itoa(port),
		"--", destination,
	}
	t, err := open(ctx, command, "unix", socket, dir)
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return t, err
}
