package launcher

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"bp/devtools"
	"bp/launcher/process"
)

const confinementHint = `A snap or flatpak browser is confined, and cannot write to hidden folders or outside the home folder; set "data_dir" to one such as ~/bp-profiles/NAME`

// spawn starts the browser detached and waits until it answers. After an error
// the instance still names the process, for the caller to end.
func (p plan) spawn(ctx context.Context, interrupted <-chan struct{}) (instance Instance, version devtools.Version, err error) {
	instance = Instance{Name: p.Name, Port: p.Port, DataDir: p.DataDir, Headless: p.headless, Piped: p.debugging == byPipe, StartedByBP: true, Options: p.Options}
	if err := p.record(instance); err != nil {
		return instance, version, err
	}
	cmd := p.command()
	served := instance
	var pipe *Pipe
	if instance.Piped {
		dir := pipeDirOf(p.DataDir)
		if served.BrowserID, err = dir.create(); err == nil {
			pipe, err = newPipe(dir, cmd)
		}
		if err != nil {
			return instance, version, cannotMakePipe(err)
		}
		defer pipe.close()
	}
	exited, err := p.run(cmd)
	if err != nil {
		return instance, version, err
	}
	instance.Process, _ = process.Identify(cmd.Process.Pid)

	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	answered := make(chan firstAnswer, 1)
	if instance.Piped {
		pipe.closeBrowserEnds()
		go func() { answered <- p.askThroughKeeper(asking, served, pipe) }()
	} else {
		go func() { answered <- p.askOnPort(asking) }()
	}
	if version, err = p.await(ctx, interrupted, exited, answered, &instance.Process); err != nil {
		return instance, version, err
	}
	instance.BrowserID = version.BrowserID
	err = p.introduce(ctx, &instance)
	return instance, version, err
}

func (p plan) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.install.Path, append(p.flags(), args...)...)
	cmd.Dir, _ = os.UserHomeDir() // not the caller's folder, which it would keep busy
	if _, err := os.Stat(cmd.Dir); err != nil {
		cmd.Dir = p.DataDir
	}
	cmd.Env = process.Environ()
	process.Detach(cmd)
	return cmd
}

// run starts the command, with a new log for its output.
func (p plan) run(cmd *exec.Cmd) (exited <-chan error, err error) {
	log, err := os.OpenFile(p.LogPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	return ended, nil
}

// firstAnswer is what the browser that was just spawned, and no other, says on the port.
type firstAnswer struct {
	version devtools.Version
	err     error
}

func (p plan) askThroughKeeper(ctx context.Context, instance Instance, pipe *Pipe) firstAnswer {
	if err := p.StartKeeper(ctx, instance, pipe); err != nil {
		return firstAnswer{err: err}
	}
	version, err := devtools.Local(p.Port).Version(ctx)
	return firstAnswer{version, err}
}

func (p plan) askOnPort(ctx context.Context) firstAnswer {
	for nextSearch := time.Now().Add(time.Second); ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if socket, ok := announcedSocket(p.readLog()); ok {
			if !strings.HasPrefix(socket, fmt.Sprintf("ws://127.0.0.1:%d/", p.Port)) {
				return firstAnswer{err: PortTaken(ctx, p.Port)}
			}
			if version, err := devtools.Local(p.Port).Version(ctx); err == nil && version.WebSocketURL == socket {
				return firstAnswer{version: version}
			}
		} else if time.Now().After(nextSearch) { // a wrapper script may swallow the announcement
			if status := p.inspect(ctx); status.State == Running && status.Instance.StartedByBP {
				return firstAnswer{version: status.Version}
			}
			nextSearch = time.Now().Add(250 * time.Millisecond)
		}
	}
	return firstAnswer{err: ctx.Err()}
}

// await returns the browser's first answer, or why there is none. A wrapper
// script may end and leave the browser starting, which then becomes the running process.
func (p plan) await(ctx context.Context, interrupted <-chan struct{}, exited <-chan error, answered <-chan firstAnswer, running *process.ID) (devtools.Version, error) {
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	var exit string // how the process that bp ran has ended
	for {
		select {
		case <-tick.C:
		case got := <-answered:
			if got.err == nil {
				return got.version, nil
			}
			// A keeper fails when its browser does, and then the browser's own words say more.
			if !running.Wait(ctx, time.Second) && ctx.Err() == nil {
				return got.version, cmp.Or(p.refusal(), got.err)
			}
		case <-interrupted:
			if status := p.inspectBriefly(ctx); status.State == Running && status.Instance.StartedByBP {
				return status.Version, nil
			}
			return devtools.Version{}, context.Canceled
		case err := <-exited:
			exit = describeExit(err)
		case <-ctx.Done():
			return devtools.Version{}, p.failure(`it did not answer in time (on a slow machine, raise "launch_timeout")`)
		}
		if err := p.refusal(); err != nil {
			return devtools.Version{}, err
		}
		if exit != "" && !running.Alive() {
			heir, alive := process.Identify(p.findOwned())
			if !alive {
				return devtools.Version{}, p.failure(exit)
			}
			*running = heir
		}
	}
}

// refusal is the error for a browser that has said that it will not be debugged.
func (p plan) refusal() error {
	switch said := p.readLog(); {
	case lostPipe(said):
		return fmt.Errorf("ran %s, but the browser did not get its private pipe, as happens behind a wrapper that closes descriptors 3 and 4. %s", p.install.Path, OpenPortHint)
	case refusesDebugging(said):
		return p.failure("it would not open its debugging port")
	}
	return nil
}

func describeExit(err error) string {
	if err == nil {
		return "it exited at once"
	}
	return fmt.Sprintf("it exited (%v)", err)
}

// introduce asks a new browser which process it is, and in which Chrome profile its tabs open.
func (p plan) introduce(ctx context.Context, instance *Instance) error {
	browser, err := instance.dial(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	processes := browser.Send(ctx, "SystemInfo.getProcessInfo", nil)
	instance.Context, err = contextOf(ctx, browser)
	var reply struct {
		ProcessInfo []struct {
			Type string
			ID   int
		}
	}
	_ = processes.Wait(&reply)
	for _, info := range reply.ProcessInfo {
		// What bp ran may be a wrapper script. A confined browser reports a pid of its own namespace, which the marker rules out.
		if info.Type == "browser" && info.ID != instance.Process.PID && strings.Contains(process.CommandLine(info.ID), p.ownerFlag()) {
			if id, alive := process.Identify(info.ID); alive {
				instance.Process = id
			}
		}
	}
	return err
}

// failure reports a failed launch in the browser's own words.
func (p plan) failure(what string) error {
	said := lastWords(p.readLog())
	if said == "" {
		return fmt.Errorf("ran %s, but %s and said nothing; check that it is a Chromium-based browser, and that no policy forbids remote debugging", p.install.Path, what)
	}
	hint := ""
	switch {
	case strings.Contains(said, "Permission denied") && (p.install.Confinement != "" || strings.Contains(p.DataDir, string(os.PathSeparator)+".")):
		hint = "\nThe likely cause is confinement. " + confinementHint
	case strings.Contains(said, "sandbox"):
		hint = "\nThe browser's sandbox may be unavailable. Install its sandbox package (chromium-sandbox on Debian) or allow user namespaces"
	}
	return fmt.Errorf("ran %s, but %s. It said:\n%s%s\nThe whole log is %s", p.install.Path, what, said, hint, p.LogPath())
}
