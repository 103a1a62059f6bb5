package control

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/process"
	"bp/switchboard/config"
)

// Command is the hidden command with which bp runs as a keeper.
const Command = "keeper"

// endPatience is how long a keeper may take to end.
const endPatience = 5 * time.Second

// Spec is what a new keeper reads from its standard input. It holds secrets.
type Spec struct {
	Paths   config.Paths `json:"paths"`
	Profile string       `json:"profile"`
	Dir     Dir          `json:"dir"`
	// Instance is empty for a remote browser.
	Instance  launcher.Instance `json:"instance"`
	Handles   []uintptr         `json:"handles,omitempty"`
	Variables map[string]string `json:"variables,omitempty"`
	// StateKey lets it save a "keep": "state" profile when it stops an idle browser.
	StateKey string `json:"state_key,omitempty"`
}

// Ensure returns the profile's keeper, and starts one with that program if none serves the browser that spec means.
func Ensure(ctx context.Context, program string, spec Spec, pipe *launcher.Pipe) (file File, started bool, err error) {
	d := spec.Dir
	if file, ok := d.serving(ctx, spec.Instance.BrowserID); ok {
		return file, false, nil
	}
	unlock, err := atomicfile.Lock(ctx, d.FilePath())
	if err != nil {
		return file, false, err
	}
	defer unlock()
	if file, ok := d.serving(ctx, spec.Instance.BrowserID); ok {
		return file, false, nil
	}
	if ctx.Err() != nil {
		return file, false, fault.Because(ctx.Err(), "its keeper did not answer in time")
	}
	if _, err := d.End(ctx); err != nil { // one that keeps another browser, or is on its way out
		return file, false, err
	}
	if err := start(ctx, program, spec, pipe); err != nil {
		return file, false, err
	}
	file, ok := d.Read()
	if !ok {
		return file, false, ErrAbsent
	}
	return file, true, nil
}

// serving counts a keeper that is only slow, since replacing it would cut off its clients.
func (d Dir) serving(ctx context.Context, browserID string) (File, bool) {
	file, ok := d.Read()
	if !ok || file.BrowserID != browserID {
		return file, false
	}
	conn, err := file.Dial(ctx)
	if err == nil {
		_ = conn.Close()
	}
	return file, !errors.Is(err, ErrAbsent) && ctx.Err() == nil
}

// start returns once the new keeper has said on its standard output that it serves, or why it cannot.
func start(ctx context.Context, program string, spec Spec, pipe *launcher.Pipe) error {
	log, err := os.OpenFile(spec.Dir.LogPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(program, Command, "--", spec.Profile) // the name is for whoever lists processes
	cmd.Dir, cmd.Env, cmd.Stderr = string(os.PathSeparator), process.Environ(), log
	process.Detach(cmd)
	if spec.Handles, err = pipe.HandTo(cmd); err != nil {
		return fmt.Errorf("cannot hand its keeper the pipe: %w", err)
	}
	encoded, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	cmd.Stdin = bytes.NewReader(encoded)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start its keeper: %w", err)
	}
	reported := make(chan error, 1)
	go func() {
		var report fault.Wire
		line, _ := bufio.NewReader(output).ReadBytes('\n')
		if json.Unmarshal(line, &report) != nil {
			reported <- fmt.Errorf("its keeper ended as it started; see %s", spec.Dir.LogPath())
		} else {
			reported <- report.Err()
		}
		_ = cmd.Wait()
	}()
	select {
	case err := <-reported:
		return err
	case <-ctx.Done():
		return fault.Because(ctx.Err(), "it has not answered its keeper in time")
	}
}

// End asks the keeper to end, kills one that will not, and reports whether one was running. A local browser runs on.
func (d Dir) End(ctx context.Context) (ran bool, err error) {
	file, ran := d.Running()
	if ran && file.Namespaces.HasOtherNetwork() { // it only seems not to answer
		return ran, fmt.Errorf("its keeper is running, but %w", launcher.ErrOtherNetwork)
	}
	if ran {
		asking, cancel := context.WithTimeout(ctx, endPatience)
		defer cancel()
		if _, err := file.Ask(asking, endPath, Request[any]{}, nil); errors.Is(err, launcher.ErrOtherNetwork) {
			return ran, fmt.Errorf("its keeper is running, but %w", launcher.ErrOtherNetwork)
		}
	}
	return ran, d.AwaitEnd(ctx, file)
}

// EndForGood is End, and also forgets a keeper that was killed, which the switchboard would bring back.
func (d Dir) EndForGood(ctx context.Context) (ran bool, err error) {
	if ran, err = d.End(ctx); err == nil {
		_ = os.Remove(d.FilePath())
	}
	return ran, err
}

// IsEndRequest reports whether a path is that of End's request.
func IsEndRequest(path string) bool { return path == endPath }

// AwaitEnd waits until a keeper has gone, and kills one that takes too long. The zero File is none.
func (d Dir) AwaitEnd(ctx context.Context, file File) error {
	if file.Process.PID != 0 && file.Process.PID != os.Getpid() && !file.Process.Wait(ctx, endPatience) {
		if ctx.Err() == nil {
			file.Process.Kill()
		}
		if !file.Process.Wait(ctx, endPatience) {
			return fmt.Errorf("its keeper (pid %d) has not ended yet; try again", file.Process.PID)
		}
	}
	return nil
}
