package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/toolbox"
	"bp/launcher"
	"bp/launcher/browsers"
	"bp/switchboard/control"
)

// bench is one suite's throwaway home and programs. A failure ends the suite
// through must, as it would a test, so that no failed run is ever timed.
type bench struct {
	ctx      context.Context
	dir      string // BP_HOME, and every command's working directory
	bpPath   string
	floor    string
	browser  string // the one build that bp and the peers all use
	scale    float64
	lastPort int
	cleanups []func()
}

type failure struct{ error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func mustGet[T any](value T, err error) T {
	must(err)
	return value
}

func runSuite(ctx context.Context, s suite, bp, floor string, scale float64) (err error) {
	b := &bench{ctx: ctx, scale: scale, lastPort: 30000 + os.Getpid()%25*100}
	defer func() {
		b.ctx = context.WithoutCancel(ctx)
		for _, cleanup := range slices.Backward(b.cleanups) {
			cleanup()
		}
		switch caught := recover().(type) {
		case nil:
		case failure:
			err = caught.error
		default:
			panic(caught)
		}
	}()
	b.bpPath, b.floor = mustGet(filepath.Abs(bp)), mustGet(filepath.Abs(floor))
	b.browser = mustGet(browsers.Find("")).Path
	b.dir = mustGet(os.MkdirTemp("", "bpb"))
	b.cleanup(func() { _ = os.RemoveAll(b.dir) })
	b.cleanup(func() { _ = b.command(b.bpPath, "stop", "--all").Run() })
	s.run(b)
	return nil
}

// cleanup runs undo when the suite ends, the last added first.
func (b *bench) cleanup(undo func()) {
	b.cleanups = append(b.cleanups, undo)
}

func (b *bench) freePort() int {
	for {
		if b.lastPort++; launcher.PortIsFree(b.lastPort) {
			return b.lastPort
		}
	}
}

// configure writes the config. Its local profiles are headless and stay offline.
func (b *bench) configure(profiles ...string) {
	text := fmt.Sprintf(`{"listen": "127.0.0.1:%d", "defaults": {"headless": true, "args": ["%s"]}, "profiles": {%s}}`,
		b.freePort(), strings.Join(browsertest.OfflineFlags, `", "`), strings.Join(profiles, ",\n"))
	must(os.WriteFile(filepath.Join(b.dir, "config.jsonc"), []byte(text), 0o600))
}

func localProfile(name string, port int) string {
	return fmt.Sprintf(`%q: {"port": %d}`, name, port)
}

// openProfile is a profile whose browser has a port of its own, for a peer or the floor.
func openProfile(name string, port int) string {
	return fmt.Sprintf(`%q: {"port": %d, "private": false}`, name, port)
}

// startUnkept starts such a profile's browser and ends its keeper, so that nothing of bp's is in a peer's way.
func (b *bench) startUnkept(name string) {
	b.bp("start", name)
	mustGet(b.keeperDir(name).End(b.ctx))
}

func (b *bench) keeperDir(name string) control.Dir {
	return control.Dir(filepath.Join(b.dir, "state", "browsers", name))
}

// command runs in the home, with the peers' state there too.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir = b.dir
	cmd.Env = slices.Concat(os.Environ(), toolbox.NodeEnv(), []string{
		"BP_HOME=" + b.dir, "BP_PROFILE=", "BP_SESSION=", "BP_CONFIG=", "CLAUDE_CODE_SESSION_ID=", "CODEX_THREAD_ID=", "VISUAL=true", "AGENT_BROWSER_SOCKET_DIR=" + b.dir,
	})
	return cmd
}

// output runs a program, which must succeed, and returns its standard output.
func (b *bench) output(program string, args ...string) string {
	stdout, _ := b.outputs(program, args...)
	return stdout
}

// outputs is output with standard error too, which an agent also reads.
func (b *bench) outputs(program string, args ...string) (stdout, remarks string) {
	var stderr strings.Builder
	cmd := b.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		must(fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(program), strings.Join(args, " "), err, out, &stderr))
	}
	return string(out), stderr.String()
}

func (b *bench) bp(args ...string) string {
	return b.output(b.bpPath, args...)
}

// running returns a step that runs a program, for a contender.
func (b *bench) running(program string, args ...string) func() {
	return func() { b.output(program, args...) }
}

// agentBrowser is the peer's native binary, without its Node.js shim.
func agentBrowser() string {
	path := filepath.Join(toolbox.Modules, "agent-browser", "bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	must(os.Chmod(path, 0o755)) // its install script, which is not run, would do this
	return path
}

func node() string {
	return mustGet(toolbox.Program("node"))
}
