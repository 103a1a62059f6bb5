package launcher

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/launcher/datadir"
	"bp/launcher/process"
)

// Protocol returns the answer of a browser's /json/protocol, which a pipe
// cannot ask for. Once for each version, a throwaway browser on an empty folder supplies it.
func (l Local) Protocol(ctx context.Context, product string) ([]byte, error) {
	dir := filepath.Join(l.StateDir, "protocol")
	path := filepath.Join(dir, url.QueryEscape(product)+".json")
	unlock, err := atomicfile.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if known, err := os.ReadFile(path); err == nil {
		return known, nil
	}
	protocol, err := l.askThrowaway(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot get the protocol's description from the browser: %w", err)
	}
	_ = os.RemoveAll(dir)
	_ = atomicfile.WriteQuick(path, protocol) // only saves time later
	return protocol, nil
}

func (l Local) askThrowaway(ctx context.Context) ([]byte, error) {
	pinned, _ := datadir.ReadMarker(l.DataDir)
	install, err := l.chooseBrowser(pinned.Browser)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(install.WritableDir, "bp-protocol")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	throwaway := plan{Local: Local{StateDir: dir}}
	cmd := exec.Command(install.Path, "--headless", "--remote-debugging-port=0", "--user-data-dir="+filepath.Join(dir, "data"),
		"--no-first-run", "--no-startup-window", "--password-store=basic", "--use-mock-keychain", "--disable-background-networking", "--disable-component-update",
		// On Windows it must stay the process that bp started, and Edge must not sign it in while its port is open.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-features=msImplicitSignin")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Env = process.Environ()
	process.Detach(cmd)
	exited, err := throwaway.run(cmd)
	if err != nil {
		return nil, err
	}
	id, _ := process.Identify(cmd.Process.Pid)
	defer func() { // at once, since its port is open to every user
		socket := datadir.SocketOf(filepath.Join(dir, "data"))
		id.Kill()
		id.Wait(context.WithoutCancel(ctx), helperPatience) // Windows deletes no file that is open
		process.WaitGroup(context.WithoutCancel(ctx), id.PID, helperPatience)
		socket.Remove()
	}()
	for {
		if socket, ok := announcedSocket(throwaway.readLog()); ok {
			return askProtocol(ctx, socket)
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case err := <-exited:
			return nil, errors.New(describeExit(err))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func askProtocol(ctx context.Context, socket string) ([]byte, error) {
	address, err := url.Parse(socket)
	if err != nil {
		return nil, err
	}
	endpoint, err := devtools.Parse("http://" + address.Host)
	if err != nil {
		return nil, err
	}
	reply, err := endpoint.Request(ctx, http.MethodGet, "/json/protocol", "")
	if err == nil && reply.Status != http.StatusOK {
		err = fmt.Errorf("it answered with %d", reply.Status)
	}
	return reply.Body, err
}
