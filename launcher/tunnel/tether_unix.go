//go:build unix

package tunnel

import (
	"os/exec"
	"strconv"

	"bp/launcher/process"
)

// tether kills a process group when sweep is called or bp dies. A killed bp
// runs no code, so a shell waits for the pipe that the system then closes.
func tether(group int) (sweep func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$1"`, "bp-tunnel", strconv.Itoa(group))
	watcher.Dir, watcher.Env = "/", []string{}
	process.Detach(watcher)
	pipe, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() {
		_ = pipe.Close()
		_ = watcher.Wait()
	}, watcher.Start()
}
