package browsertest

import (
	"bufio"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	ps "github.com/shirou/gopsutil/v4/process"
)

// Eventually waits until done reports true, and fails the test after Patience.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !Await(done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Await reports whether done came true within Patience.
func Await(done func() bool) bool {
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// FreePort reserves a loopback port for the test. It lies below the range that
// the kernel hands out, and a lock keeps other test processes off it.
func FreePort(t testing.TB) int {
	t.Helper()
	dir := portLocks(t)
	for range 1000 {
		port := 20000 + rand.IntN(10000)
		lock := flock.New(filepath.Join(dir, strconv.Itoa(port)))
		if held, _ := lock.TryLock(); !held {
			continue
		}
		t.Cleanup(func() { _ = lock.Unlock() })
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			_ = listener.Close()
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}

// HoldChosenPorts is for a test that lets bp choose a browser's port. Every home would choose the
// same one, so such tests take turns. Call it first, so that it lasts until the browsers have stopped.
func HoldChosenPorts(t testing.TB) {
	t.Helper()
	lock := flock.New(filepath.Join(portLocks(t), "chosen"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lock.Unlock() })
}

func portLocks(t testing.TB) string {
	dir := filepath.Join(os.TempDir(), "bp-test-ports-"+strconv.Itoa(os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// TempDir is t.TempDir for folders that a browser uses: its helper processes
// may write for a moment after it has gone, and its sockets need short paths.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "bpt")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { Eventually(t, "the removal of "+dir, func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}

// KillTree kills a process that the test started, and its descendants before it.
func KillTree(pid int) {
	parent := &ps.Process{Pid: int32(pid)}
	_ = parent.Suspend() // so that it starts no others
	children, _ := parent.Children()
	for _, child := range children {
		KillTree(int(child.Pid))
	}
	_ = parent.Kill()
}

// Display starts a virtual screen for the test and returns its DISPLAY value.
func Display(t testing.TB) string {
	t.Helper()
	cmd := exec.Command(Program(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp", "-noreset")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}
