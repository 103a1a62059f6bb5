package tunnel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

// openStdio is a tunnel that runs its command anew for each connection, and talks over that command's
// standard input and output. It has no address on this machine, and so nobody else can use it.
func openStdio(ctx context.Context, command Command) (*Tunnel, error) {
	life, end := context.WithCancel(context.Background())
	var running sync.WaitGroup
	var starting sync.Mutex
	t := &Tunnel{program: command.Args[0], done: make(chan struct{})}
	t.dial = func(context.Context) (net.Conn, error) {
		starting.Lock()
		defer starting.Unlock()
		if life.Err() != nil {
			return nil, net.ErrClosed
		}
		return dialStdio(life, command, &running)
	}
	t.stop = sync.OnceFunc(func() {
		starting.Lock()
		defer starting.Unlock()
		end()
		running.Wait()
		close(t.done)
	})
	if err := t.awaitAnswer(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// awaitAnswer has the command show that it can reach the far end, since it says nothing when it has.
func (t *Tunnel) awaitAnswer(ctx context.Context) error {
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return t.dial(ctx) }}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/json/version", nil)
	if err != nil {
		return err
	}
	reply, err := transport.RoundTrip(request)
	if ended, ok := errors.AsType[endedError](err); ok {
		return ended.error
	} else if ctx.Err() != nil && err != nil {
		return fmt.Errorf("%s did not reach the far end in time", t.program)
	} else if err != nil {
		return err
	}
	return reply.Body.Close()
}

func dialStdio(life context.Context, command Command, running *sync.WaitGroup) (net.Conn, error) {
	commandReads, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = commandReads.Close() }()
	output, commandWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer func() { _ = commandWrites.Close() }()
	run := &Tunnel{program: command.Args[0], done: make(chan struct{})}
	cmd := run.command(command)
	cmd.Stdin, cmd.Stdout = commandReads, commandWrites
	if err := run.start(cmd, ""); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot run %s: %w", run.program, err), input.Close(), output.Close())
	}
	// A pipe of the system's has no deadlines on Windows, and this one has.
	near, far := net.Pipe()
	release := context.AfterFunc(life, func() {
		_ = far.Close()
		run.Close()
	})
	running.Go(func() {
		defer release()
		_, _ = io.Copy(far, output) // how the command ended says more
		select {
		case <-run.done:
		case <-time.After(time.Second):
			run.Close()
		}
		_, _ = far.Close(), output.Close()
	})
	running.Go(func() {
		if _, err := io.Copy(input, far); err == nil { // the caller has hung up
			run.Close()
		}
		_ = input.Close()
	})
	return stdioConn{near, run}, nil
}

// stdioConn ends with its command's last words, if that failed.
type stdioConn struct {
	net.Conn
	run *Tunnel
}

type endedError struct{ error }

func (c stdioConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	return n, c.explain(err)
}

func (c stdioConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	return n, c.explain(err)
}

func (c stdioConn) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
		if ended := c.run.Err(); ended != nil && c.run.exit != nil {
			return endedError{ended}
		}
	}
	return err
}
