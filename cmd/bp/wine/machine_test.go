//go:build wine

package wine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bp/devtools/browsertest"
)

const (
	bp      = `C:\bp.exe`
	standIn = `C:\standin.exe`
)

// machine is a Wine prefix with bp and a stand-in for Edge, behind which runs this machine's Chromium.
type machine struct {
	dir      string
	env      []string
	browsers atomic.Int32 // how many run
}

func newMachine(t *testing.T) *machine {
	m := &machine{dir: browsertest.TempDir(t)}
	m.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + m.dir, "USER=ada", "WINEPREFIX=" + filepath.Join(m.dir, "prefix"),
		"WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "STANDIN_CHROMIUM=" + m.serveChromium(t),
	}
	t.Cleanup(func() { // it ends the processes of this prefix alone
		end := exec.Command("wineserver", "--kill")
		end.Env = m.env
		_ = end.Run()
	})
	m.run(t, "wineboot", "--init")

	// Go's runtime needs this function, which Wine 8 lacks.
	definition := filepath.Join(m.dir, "random.def")
	write(t, definition, "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	build(t, "x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", m.onC("windows/system32/bcryptprimitives.dll"), definition)
	m.compile(t, "cmd/bp", "main", "bp.exe", "build")
	m.compile(t, "cmd/bp/wine/standin", "main", "standin.exe", "build")
	build(t, "install", "-D", m.onC("standin.exe"), m.onC("Program Files (x86)/Microsoft/Edge/Application/msedge.exe"))
	return m
}

func (m *machine) onC(path string) string { return filepath.Join(m.dir, "prefix", "drive_c", path) }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// olderDelete has os.RemoveAll delete as it does on an older Windows, since Wine 8 neither has the new way nor says so as Windows would.
const olderDelete = `package %s

import _ "unsafe"

//go:linkname useOlderDelete internal/syscall/windows.TestDeleteatFallback
var useOlderDelete bool

func init() { useOlderDelete = true }
`

// compile builds a package, with olderDelete added to it, into a program on C:.
func (m *machine) compile(t *testing.T, dir, packageName, program string, goCommand ...string) {
	t.Helper()
	added, overlay := filepath.Join(m.dir, "added.go"), filepath.Join(m.dir, "overlay.json")
	write(t, added, fmt.Sprintf(olderDelete, packageName))
	write(t, overlay, fmt.Sprintf(`{"Replace": {%q: %q}}`, filepath.Join(browsertest.Root(), dir, "added.go"), added))
	build(t, slices.Concat([]string{"go"}, goCommand, []string{"-overlay", overlay, "-ldflags=-checklinkname=0", "-o", m.onC(program), "./" + dir})...)
}

func build(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = browsertest.Root(), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args, err, said)
	}
}

func (m *machine) command(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "wine", args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// run returns what a command that succeeded has printed. That goes through a file, since Wine's own processes keep a pipe open.
func (m *machine) run(t *testing.T, args ...string) string {
	t.Helper()
	output, err := os.CreateTemp(m.dir, "output")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = output.Close() }()
	cmd := m.command(t, args...)
	cmd.Stdout, cmd.Stderr = output, output
	err = cmd.Run()
	said, _ := os.ReadFile(output.Name())
	if t.Logf("%s\n%s", strings.Join(args, " "), said); err != nil {
		t.Fatal(err)
	}
	return string(said)
}

// serveChromium starts a Chromium for each stand-in that connects.
func (m *machine) serveChromium(t *testing.T) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	chromium := browsertest.Chromium(t)
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			running.Go(func() {
				if err := m.runChromium(chromium, conn); err != nil {
					t.Logf("Chromium: %v", err)
				}
			})
		}
	})
	return listener.Addr().String()
}

func (m *machine) runChromium(chromium string, conn net.Conn) error {
	m.browsers.Add(1)
	defer m.browsers.Add(-1)
	defer func() { _ = conn.Close() }()
	from := bufio.NewReader(conn)
	line, err := from.ReadString('\n')
	if err != nil {
		return err
	}
	cmd := exec.Command(chromium, append([]string{"--no-sandbox", "--headless"}, browsertest.OfflineFlags...)...)
	for flag := range strings.SplitSeq(strings.TrimSpace(line), "\t") {
		if dir, ok := strings.CutPrefix(flag, "--user-data-dir="); ok { // Chromium's lock is a link, which Windows' bp would not expect
			flag = fmt.Sprintf("--user-data-dir=%s/data/%s", m.dir, dir[strings.LastIndex(dir, `\`)+1:])
		}
		cmd.Args = append(cmd.Args, flag)
	}
	browserReads, toBrowser, err := os.Pipe()
	if err != nil {
		return err
	}
	fromBrowser, browserWrites, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd.ExtraFiles = []*os.File{browserReads, browserWrites}
	err = cmd.Start()
	_, _ = browserReads.Close(), browserWrites.Close()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(toBrowser, from)
		_ = toBrowser.Close()
	}()
	_, _ = io.Copy(conn, fromBrowser)
	_ = fromBrowser.Close()
	return cmd.Wait()
}
