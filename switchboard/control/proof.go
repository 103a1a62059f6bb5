package control

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"bp/devtools"
	"bp/launcher"
)

// ErrAbsent says that no keeper took the connection, so nothing was sent to one.
var ErrAbsent = errors.New("its keeper has ended")

// Dial connects to the keeper that the file describes. The caller's secret goes
// first, and is worth nothing once that keeper is gone. Nothing else is sent
// before the keeper's secret has come back, since anyone may have taken a dead keeper's port.
func (f File) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", f.Address)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w, or %w", ErrAbsent, launcher.ErrOtherNetwork)
	} else if err != nil {
		return nil, cmp.Or(ctx.Err(), ErrAbsent)
	}
	interrupt := context.AfterFunc(ctx, func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(devtools.StepTimeout))
	if _, err = io.WriteString(conn, f.CallerSecret); err == nil {
		err = expect(conn, f.KeeperSecret)
	}
	if interrupt() && err == nil {
		return conn, conn.SetDeadline(time.Time{})
	}
	_ = conn.Close()
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() && f.Process.Alive() {
		return nil, context.DeadlineExceeded
	}
	return nil, cmp.Or(ctx.Err(), ErrAbsent)
}

func expect(conn net.Conn, secret string) error {
	got := make([]byte, len(secret))
	if _, err := io.ReadFull(conn, got); err != nil {
		return err
	}
	if secret == "" || subtle.ConstantTimeCompare(got, []byte(secret)) != 1 {
		return io.EOF // a stranger is told nothing
	}
	return nil
}

type provingListener struct {
	net.Listener
	file File
}

func (l provingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &provedConn{Conn: conn, prove: sync.OnceValue(func() error {
		err := expect(conn, l.file.CallerSecret)
		if err == nil {
			_, err = io.WriteString(conn, l.file.KeeperSecret)
		}
		return err
	})}, nil
}

// provedConn exchanges the secrets at its first read, so that a silent stranger holds up nobody else.
type provedConn struct {
	net.Conn
	prove func() error
}

func (c *provedConn) Read(p []byte) (int, error) {
	if err := c.prove(); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// CloseWrite lets a WebSocket's end be told apart from a lost connection.
func (c *provedConn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }
