package launcher

import (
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
	instance = Instance{Name: p.Name, Port: p.Port, DataDir: p.DataDir, Headless: p.headless, StartedByBP: true, Options: p.Options}
	if err := p.record(instance); err != nil {
		return instance, version, err
	}
	log, err := os.OpenFile(p.LogPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return instance, version, err
	}
	defer func() { _ = log.Close() }()

	cmd := exec.Command(p.install.Path, p.flags()...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Dir, _ = os.UserHomeDir() // not the caller's folder, which it would keep busy
	if _, err := os.Stat(cmd.Dir); err != nil {
		cmd.Dir = p.DataDir
	}
	cmd.Env = process.Environ()
	process.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return instance, version, err
	}
	instance.Process, _ = process.Identify(cmd.Process.Pid)
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	if version, err = p.awaitDevTools(ctx, interrupted, exited, &instance.Process); err != nil {
		return instance, version, err
	}
	instance.BrowserID = version.BrowserID
	err = p.introduce(ctx, &instance, version)
	return instance, version, err
}

// awaitDevTools returns once the browser that was just spawned, and no other, answers on the port.
// A wrapper script may end and leave the browser starting, which then becomes the running process.
func (p plan) awaitDevTools(ctx context.Context, interrupted <-chan struct{}, exited <-chan error, running *process.ID) (devtools.Version, error) {
	tick := time.NewTicker(2 * time.Millisecond)
	defer tick.Stop()
	nextSearch := time.Now().Add(time.Second)
	var exit string // how the process that bp ran has ended
	for lastLook := false; ; {
		said := p.readLog()
		if socket, ok := announcedSocket(said); ok {
			if !strings.HasPrefix(socket, fmt.Sprintf("ws://127.0.0.1:%d/", p.Port)) {
				return devtools.Version{}, taken(p.Port, process.Listener(ctx, p.Port)).Err
			}
			if version, err := devtools.Local(p.Port).Version(ctx); err == nil && version.WebSocketURL == socket {
				return version, nil
			}
		} else if refusesDebugging(said) {
			return devtools.Version{}, p.failure("it would not open its debugging port")
		} else if lastLook || time.Now().After(nextSearch) { // a wrapper script may swallow the announcement
			if status := p.inspect(ctx); status.State == Running && status.Instance.StartedByBP {
				return status.Version, nil
			}
			nextSearch = time.Now().Add(250 * time.Millisecond)
		}
		if lastLook {
			return devtools.Version{}, context.Canceled
		}
		select {
		case <-tick.C:
		case <-interrupted:
			lastLook = true
		case err := <-exited:
			exit = describeExit(err)
		case <-ctx.Done():
			return devtools.Version{}, p.failure(fmt.Sprintf(`it did not open port %d in time (on a slow machine, raise "launch_timeout")`, p.Port))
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

func describeExit(err error) string {
	if err == nil {
		return "it exited at once"
	}
	return fmt.Sprintf("it exited (%v)", err)
}

// introduce asks a new browser which process it is, and in which Chrome profile its tabs open.
func (p plan) introduce(ctx context.Context, instance *Instance, version devtools.Version) error {
	browser, err := devtools.Local(p.Port).Dial(ctx, version.WebSocketURL)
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
