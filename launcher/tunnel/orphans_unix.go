//go:build unix

package tunnel

import (
	"os"
	"os/exec"
	"strconv"

	"bp/launcher/process"
)

// killWithParent kills a process group, and deletes its folder if it has one, when sweep is called or bp dies. A killed bp
// runs no code, so a shell waits for the pipe that the system then closes.
func killWithParent(group int, tempDir string) (sweep func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"`, "bp-tunnel", strconv.Itoa(group), tempDir)
	watcher.Dir, watcher.Env = "/", []string{"PATH=" + os.Getenv("PATH")}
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
