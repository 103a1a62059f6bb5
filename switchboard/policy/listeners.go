package policy

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"bp/internal/peer"
	"bp/launcher/process"
)

// unseenFor is how long a port whose listener cannot be seen goes without another look.
const unseenFor = 10 * time.Second

// listeners finds the ports that no config names: a live view, a tunnel, the
// browser of a data folder or of another config. The search is slow, so its
// answer is kept for as long as the listener lives.
type listeners struct {
	mu     sync.Mutex
	byPort map[int]listener
}

type listener struct {
	process  process.ID
	expires  time.Time // if there is no process to go by
	controls bool
}

func (l *listeners) controlsBrowser(port int) (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if known, ok := l.byPort[port]; ok && (time.Now().Before(known.expires) || known.process.Alive()) {
		return known.controls, nil
	}
	pid, err := peer.Listener(port)
	if err != nil {
		return false, fmt.Errorf("bp %w", err)
	}
	found := listener{expires: time.Now().Add(unseenFor)}
	if pid != 0 {
		id, _ := process.Identify(pid)
		found = listener{process: id, controls: isBP(pid) || isBrowserOn(pid, port) || isTunnel(pid)}
	}
	if l.byPort == nil {
		l.byPort = map[int]listener{}
	}
	l.byPort[port] = found
	return found.controls, nil
}

// forget has a port looked at again.
func (l *listeners) forget(port int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byPort, port)
}

func isBP(pid int) bool {
	return process.Name(pid) == process.Name(os.Getpid())
}

func isBrowserOn(pid, port int) bool {
	args := strings.Fields(process.CommandLine(pid))
	return slices.Contains(args, fmt.Sprint("--remote-debugging-port=", port)) || slices.Contains(args, "--remote-debugging-port=0")
}

// isTunnel finds a process that a keeper or the switchboard has started, which may be a few scripts deep.
func isTunnel(pid int) bool {
	const deepest = 8
	for depth := 0; pid > 1 && depth < deepest; depth++ {
		pid = process.Parent(pid)
		// `bp exec` runs the user's own programs.
		if isBP(pid) && !slices.Contains(strings.Fields(process.CommandLine(pid)), "exec") {
			return true
		}
	}
	return false
}
