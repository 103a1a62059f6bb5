//go:build linux

package drill

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

const diskConfig = `{"profiles": {
	"plain": {"port": $PORT_plain, "health": {"url": "%s/home", "expect": "Welcome, plain."}},
	"kept":  {"port": $PORT_kept, "keep": "state"},
	"idle":  {"port": $PORT_idle},
}}`

// obstacle is something that keeps bp from writing.
type obstacle struct {
	cause        syscall.Errno
	impose, lift func()
	// limit is a shell command that comes before each bp while the obstacle stands.
	limit string
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	// The browsers get a disk of their own, since they free a little room now and then.
	var ballasts []*os.File
	for _, dir := range []string{user.Dir, user.Paths.Profiles} {
		must(t, os.MkdirAll(dir, 0o700))
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=64m,mode=0700"); err != nil {
			t.Logf("no tmpfs (%v), so a limit on the size of files stands in", err)
			withstand(t, user, obstacle{cause: syscall.EFBIG, limit: "ulimit -f 0", impose: func() {}, lift: func() {}})
			return
		}
		t.Cleanup(func() { must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
		ballast, err := os.Create(filepath.Join(dir, "ballast"))
		must(t, err)
		t.Cleanup(func() { _ = ballast.Close() })
		ballasts = append(ballasts, ballast)
	}
	withstand(t, user, obstacle{
		cause: syscall.ENOSPC,
		impose: func() {
			for _, ballast := range ballasts {
				_, _ = io.Copy(ballast, rand.NewChaCha8([32]byte{}))
			}
		},
		lift: func() {
			for _, ballast := range ballasts {
				must(t, ballast.Truncate(0))
			}
		},
	})
}

func readOnlyHome(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, "")
	chmodAll := func(change func(fs.FileMode) fs.FileMode) {
		_ = filepath.Walk(user.Dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode()&fs.ModeSymlink == 0 {
				_ = os.Chmod(path, change(info.Mode())) // a browser may just have removed it
			}
			return nil
		})
	}
	lift := func() { chmodAll(func(mode fs.FileMode) fs.FileMode { return mode | 0o200 }) }
	withstand(t, user, obstacle{
		cause: syscall.EACCES, lift: lift,
		impose: func() { chmodAll(func(mode fs.FileMode) fs.FileMode { return mode &^ 0o222 }) },
	})
}

// withstand checks that each command that must write says why it cannot, that the others work, and that nothing is lost.
func withstand(t *testing.T, user *bptest.User, o obstacle) {
	defer user.Run("stop", "--all") // while the disk is still there
	defer o.lift()
	site := newSite(t)
	user.WriteConfig(fmt.Sprintf(diskConfig, site.url))
	for _, name := range []string{"kept", "plain"} {
		user.Run("switch", name)
		user.Run("open", site.url+"/login?as="+name)
		user.Run("state", "save", name+".age")
		user.Run("state", "load", "--yes", name+".age") // which flushes the login
	}
	user.Run("-p", "kept", "eval", `void (localStorage.large = "x".repeat(1e6))`) // more than a browser frees by chance
	user.Run("health")
	user.Run("screenshot", "page.png")
	// The next line of this log would end beyond the block that the file has.
	must(t, os.WriteFile(filepath.Join(user.Dir, "checks.jsonl"), fmt.Appendf(nil, "%q\n", strings.Repeat("x", 4080)), 0o600))
	before := map[string][]byte{}
	for _, name := range []string{"config.jsonc", "state/active", "state/state.key", "plain.age", "page.png", "checks.jsonl", "profiles/kept/bp-state.age"} {
		var err error
		before[name], err = os.ReadFile(filepath.Join(user.Dir, name))
		must(t, err)
	}

	try := func(line string) (said string, code int) {
		o.impose() // again, since a browser that quits frees some room
		cmd := user.Command(strings.Fields(line)...)
		cmd.Path, cmd.Args = browsertest.Program(t, "sh"), append([]string{"sh", "-c", o.limit + "\n" + `exec "$@"`, "sh"}, cmd.Args...)
		output, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			must(t, err)
		}
		return string(output), cmd.ProcessState.ExitCode()
	}
	refuses := func(lines ...string) {
		for _, line := range lines {
			said, code := try(line)
			if code == 0 || code > 2 || !strings.Contains(said, o.cause.Error()) || !strings.Contains(said, "; check that") || strings.Contains(said, ".tmp") {
				t.Errorf("`bp %s` must fail with %q and a remedy, but exited with %d: %s", line, o.cause, code, said)
			}
		}
	}
	works := func(lines ...string) {
		for _, line := range lines {
			if said, code := try(line); code != 0 {
				t.Errorf("`bp %s` needs no room, but exited with %d: %s", line, code, said)
			}
		}
	}
	works("list", "status", "tabs", "cdp-url", "open "+site.url+"/home", "text", "config check")
	refuses("add extra", "remove idle", "switch kept", "disconnect", "start idle", "cdp-url --follow",
		"state save plain.age", "screenshot page.png", "health --log checks.jsonl")
	refuses("state load --yes plain.age", "stop kept")
	if said, code := try("stop plain"); code != 0 || !strings.Contains(said, "may not be saved") {
		t.Errorf("`bp stop` must stop the browser and warn, but exited with %d: %s", code, said)
	}
	refuses("start plain", "start kept")

	o.lift()
	for name, want := range before {
		if got, _ := os.ReadFile(filepath.Join(user.Dir, name)); !bytes.Equal(got, want) {
			t.Errorf("%s has changed from %d bytes to %d", name, len(want), len(got))
		}
	}
	must(t, damage(user))
	if left := temporaryFiles(user); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
	for _, name := range []string{"kept", "plain"} {
		user.Run("-p", name, "open", site.url+"/home")
		if text := user.Run("-p", name, "text"); !strings.Contains(text, "Welcome, "+name+".") {
			t.Errorf("the login of %s is lost: %s", name, text)
		}
	}
}
