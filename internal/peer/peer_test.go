package peer

import (
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
)

const dialVariable = "BP_TEST_DIAL"

// As a child of a test, this program dials an address and holds the connection until its input ends.
func TestMain(m *testing.M) {
	address := os.Getenv(dialVariable)
	if address == "" {
		m.Run()
	} else if conn, err := net.Dial("tcp", address); err == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = conn.Close()
	}
}

func listen(t *testing.T, address string) (listener net.Listener, port int) {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func TestAnotherProcessIsKnownUntilItHangsUp(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
	listener, _ := listen(t, "127.0.0.1:0")
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), dialVariable+"="+listener.Addr().String())
	input, _ := child.StdinPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	who, err := Of(conn)
	if pid := PIDs([]Peer{who})[0]; err != nil || who.User != Self() || pid != child.Process.Pid {
		t.Errorf("got user %q and pid %d (%v), want %q and %d", who.User, pid, err, Self(), child.Process.Pid)
	}
	_ = input.Close()
	_ = child.Wait()
	if who, err := Of(conn); err == nil {
		t.Errorf("a process that has ended passes as %+v", who)
	}
}

func TestListenerIsFound(t *testing.T) {
	listener, port := listen(t, "127.0.0.1:0")
	if pid, err := Listener(port); pid != os.Getpid() || err != nil {
		t.Errorf("got pid %d (%v), want %d", pid, err, os.Getpid())
	}
	_ = listener.Close()
	if pid, err := Listener(port); pid != 0 || err != nil {
		t.Errorf("a closed port has pid %d (%v)", pid, err)
	}
}
