package process_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/launcher/process"
)

// The child is this program, since Windows has no sleep.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "sleep" {
		time.Sleep(time.Hour)
	}
	m.Run()
}

func TestFactsOfAChild(t *testing.T) {
	before := time.Now()
	child := exec.CommandContext(t.Context(), os.Args[0], "sleep", "987")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = child.Wait() }()
	pid := child.Process.Pid
	id, alive := process.Identify(pid)
	browsertest.Eventually(t, "its command line", func() bool { return process.CommandLine(pid) == os.Args[0]+" sleep 987" })
	if !alive || process.Name(pid) != filepath.Base(os.Args[0]) || process.Parent(pid) != os.Getpid() {
		t.Errorf("alive %v, name %q, parent %d", alive, process.Name(pid), process.Parent(pid))
	}
	if !process.StartedAfter(pid, before.Add(-time.Minute)) || process.StartedAfter(pid, time.Now()) {
		t.Error("its start is not between a minute ago and now")
	}
	if reused := (process.ID{PID: pid, Start: "earlier"}); reused.Alive() {
		t.Error("a reused pid passes for the old process")
	}
	id.Kill()
	if !id.Wait(t.Context(), browsertest.Patience) {
		t.Error("a zombie counts as alive")
	}
}
