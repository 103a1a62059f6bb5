// Package tunnel runs a command that forwards a local port to a remote browser.
package tunnel

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"bp/internal/peer"
	"bp/launcher"
	"bp/launcher/process"
)

// PortMark stands for the local port in a command.
const PortMark = "{local_port}"

// Command says what to run.
type Command struct {
	Args []string
	Dir  string
	Env  []string // nil is bp's own
}

// Tunnel is a running command. It ends when bp does, even if bp is killed.
type Tunnel struct {
	dial    func(ctx context.Context) (net.Conn, error)
	stop    func()
	program string
	id      process.ID
	said    lastWords
	exit    error
	done    chan struct{}
}

// Open runs a command on a free port, and waits until that port takes connections.
// Such a port is open to every user of the machine.
func Open(ctx context.Context, command Command) (*Tunnel, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	command.Args = slices.Clone(command.Args)
	for i := 1; i < len(command.Args); i++ {
		command.Args[i] = strings.ReplaceAll(command.Args[i], PortMark, strconv.Itoa(port))
	}
	t, err := open(ctx, command, "tcp", "127.0.0.1:"+strconv.Itoa(port), "")
	if err != nil {
		return nil, err
	}
	if err := t.checkListener(port); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// open runs a command and waits until it listens at an address. tempDir, if set, is deleted when the command ends.
func open(ctx context.Context, command Command, network, address, tempDir string) (*Tunnel, error) {
	t := &Tunnel{program: command.Args[0], done: make(chan struct{})}
	t.dial = func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, network, address) }
	if err := t.start(t.command(command), tempDir); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", t.program, err)
	}
	for began := time.Now(); ; {
		if conn, err := t.dial(ctx); err == nil {
			_ = conn.Close()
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

// Dial connects to the far end.
func (t *Tunnel) Dial(ctx context.Context) (net.Conn, error) { return t.dial(ctx) }

func (t *Tunnel) command(command Command) *exec.Cmd {
	cmd := exec.Command(lookPath(t.program, command.Env), command.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = command.Dir, command.Env, &t.said
	cmd.WaitDelay = time.Second // a child of its own may hold the pipe
	process.Detach(cmd)
	killEarlyWithParent(cmd)
	return cmd
}

func (t *Tunnel) start(cmd *exec.Cmd, tempDir string) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	t.id, _ = process.Identify(cmd.Process.Pid)
	t.stop = t.id.Kill
	sweep, err := killWithParent(cmd.Process.Pid, tempDir)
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
	t.stop()
	<-t.done
}

// checkListener makes sure that no other program, least of all another browser,
// took the port while the command was starting. Another user's, as docker's is, cannot be seen.
func (t *Tunnel) checkListener(port int) error {
	pid, err := peer.Listener(port)
	if err != nil {
		return err
	}
	if pid == 0 || t.id.Leads(pid) {
		return t.Err()
	}
	return fmt.Errorf("port %d was opened by %s, which is not %s or its child; try again, and keep the command from handing the port to a daemon",
		port, process.Describe(pid), t.program)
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
