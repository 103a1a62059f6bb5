// Package tunnel runs a command that forwards a local port to a remote browser.
package tunnel

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"bp/launcher"
	"bp/launcher/process"
)

// PortMark stands for the local port in a command.
const PortMark = "{local_port}"

// SSH returns the command that forwards to a port on a destination's loopback.
func SSH(destination string, port int) []string {
	return []string{
		"ssh", "-N",
		"-o", "BatchMode=yes", // nobody is there to answer a prompt
		"-o", "ControlPath=none", // a shared master would keep the forward after bp has gone
		"-o", "ExitOnForwardFailure=no", // the user's own session may hold the forwards that their config adds
		"-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3",
		"-L", "127.0.0.1:" + PortMark + ":127.0.0.1:" + strconv.Itoa(port),
		"--", destination,
	}
}

// Command says what to run.
type Command struct {
	Args []string
	Dir  string
	Env  []string // nil is bp's own
}

// Tunnel is a running command. It ends when bp does, even if bp is killed.
type Tunnel struct {
	// Port is on 127.0.0.1.
	Port int

	program string
	id      process.ID
	said    lastWords
	exit    error
	done    chan struct{}
}

// Open runs a command on a free port, and waits until that port takes connections.
func Open(ctx context.Context, command Command) (*Tunnel, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	t := &Tunnel{Port: port, program: command.Args[0], done: make(chan struct{})}
	if err := t.start(command); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", t.program, err)
	}
	for began := time.Now(); ; {
		if conn, err := net.DialTimeout("tcp", "127.0.0.1:"+strconv.Itoa(port), time.Second); err == nil {
			_ = conn.Close()
			if err := t.checkListener(ctx); err != nil {
				t.Close()
				return nil, err
			}
			return t, nil
		}
		select {
		case <-time.After(3*time.Millisecond + time.Since(began)/50):
		case <-t.done:
			return nil, t.Err()
		case <-ctx.Done():
			t.Close()
			return nil, fmt.Errorf("%s did not open its local port in time%s", t.program, t.said.quote())
		}
	}
}

func (t *Tunnel) start(command Command) error {
	args := make([]string, len(command.Args)-1)
	for i, arg := range command.Args[1:] {
		args[i] = strings.ReplaceAll(arg, PortMark, strconv.Itoa(t.Port))
	}
	cmd := exec.Command(lookPath(t.program, command.Env), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = command.Dir, command.Env, &t.said
	cmd.WaitDelay = time.Second // a child of its own may hold the pipe
	process.Detach(cmd)
	guardUntethered(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	t.id, _ = process.Identify(cmd.Process.Pid)
	sweep, err := tether(cmd.Process.Pid)
	if err != nil {
		t.id.Kill()
		_ = cmd.Wait()
		return err
	}
	go func() {
		t.exit = cmd.Wait()
		sweep()
		close(t.done)
	}()
	return nil
}

// Done is closed once the command has ended.
func (t *Tunnel) Done() <-chan struct{} { return t.done }

// Err says how the command ended, in its own words. It is nil while the command runs.
func (t *Tunnel) Err() error {
	select {
	case <-t.done:
	default:
		return nil
	}
	if t.exit == nil || errors.Is(t.exit, exec.ErrWaitDelay) {
		return fmt.Errorf("%s exited, but a tunnel must stay in the foreground%s", t.program, t.said.quote())
	}
	return fmt.Errorf("%s ended (%w)%s", t.program, t.exit, t.said.quote())
}

// Close ends the command and its children, and waits for that.
func (t *Tunnel) Close() {
	t.id.Kill()
	<-t.done
}

// checkListener makes sure that no other program, least of all another browser,
// took the port while the command was starting. Another user's, as docker's is, cannot be seen.
func (t *Tunnel) checkListener(ctx context.Context) error {
	pid := process.Listener(context.WithoutCancel(ctx), t.Port)
	if pid == 0 || process.Group(pid) == process.Group(t.id.PID) {
		return t.Err()
	}
	return fmt.Errorf("port %d was opened by %s, which is not %s or its child; try again, and keep the command from handing the port to a daemon",
		t.Port, process.Describe(pid), t.program)
}

// freePort stays below the ports that the system hands out, as it might do with this one before the command binds it.
func freePort() (int, error) {
	const first, count = 12000, 6000
	for range 100 {
		if port := first + rand.IntN(count); launcher.PortIsFree(port) {
			return port, nil
		}
	}
	return 0, fmt.Errorf("found no free port from %d to %d for the tunnel", first, first+count-1)
}
