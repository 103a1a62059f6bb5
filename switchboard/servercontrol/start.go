package servercontrol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher/process"
)

// BackgroundVariable carries the config's paths, as JSON, to a switchboard that is started in the background.
const BackgroundVariable = "BP_SERVE_PATHS"

const stopPatience = 5 * time.Second

// whyUnfit says why a running switchboard cannot be relied on, or returns "".
func (s Server) whyUnfit(file *File) string {
	switch {
	case file.Listen != s.Config.Listen:
		return fmt.Sprintf("listens on %s, not on the config's %s", file.Listen, s.Config.Listen)
	case !file.ChecksUsers, file.Release != s.Program.Release && file.Built.Before(s.Program.Built()):
		return fmt.Sprintf("is an older bp (%s)", file.Release)
	}
	return ""
}

// Ensure returns a switchboard that is fit for use, and starts one in the background if need be.
func (s Server) Ensure(ctx context.Context) (*File, error) {
	if file, running := s.Find(); running && s.whyUnfit(file) == "" {
		return file, nil
	}
	unlock, err := atomicfile.Lock(ctx, s.FilePath())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if file, running := s.Find(); running {
		why := s.whyUnfit(file)
		if why == "" {
			return file, nil
		}
		if !file.Background {
			return nil, fault.Failed.Errorf("the running `bp serve` (pid %d) %s; restart it, or end it with `bp serve --stop`", file.Process.PID, why)
		}
		s.Noticef("Replacing the switchboard, which %s.", why)
		if err := s.End(ctx, file); err != nil {
			return nil, err
		}
	}
	return s.spawn(ctx)
}

// ReplaceIfOpen is for when a keeper starts. A switchboard that lets every user in would lead them past the keeper's check.
func (s Server) ReplaceIfOpen(ctx context.Context) {
	if file, running := s.Find(); running && !file.ChecksUsers {
		if _, err := s.Ensure(ctx); err != nil {
			s.Noticef("Every user of this machine can still reach your browsers through the switchboard: %v.", err)
		}
	}
}

func (s Server) spawn(ctx context.Context) (*File, error) {
	program, err := s.Program.Path()
	if err != nil {
		return nil, fmt.Errorf("cannot start the switchboard: %w", err)
	}
	log, err := os.OpenFile(s.LogPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	earlier, _ := log.Seek(0, io.SeekEnd) // the last words of a switchboard that died stay
	paths, _ := json.Marshal(s.Config.Paths)
	cmd := exec.Command(program, "serve")
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(os.PathSeparator), log, log
	cmd.Env = append(process.Environ(), BackgroundVariable+"="+string(paths))
	process.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the switchboard: %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case <-time.After(time.Millisecond):
		case <-ctx.Done():
			return nil, fault.Because(ctx.Err(), "the switchboard has not started yet; see %s", s.LogPath())
		case err = <-exited:
			exited = nil
		}
		if file, running := s.Find(); running {
			return file, nil
		}
		if exited == nil {
			if said, _ := os.ReadFile(s.LogPath()); int64(len(said)) > earlier {
				err = errors.New(strings.TrimPrefix(strings.TrimSpace(string(said[earlier:])), "bp: "))
			} else if full := atomicfile.CheckRoom(s.Config.State); full != nil { // which is why it could not say so
				err = full
			}
			return nil, fault.Failed.Errorf("cannot start the switchboard: %w", err)
		}
	}
}

// Revive brings back a switchboard that was killed, since tools still
// point at its address. If it cannot, it says so once and gives up.
func (s Server) Revive(ctx context.Context) {
	wasKilled := func() bool {
		file, running := s.Find()
		return file != nil && !running
	}
	if !wasKilled() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, s.Config.LaunchTimeout)
	defer cancel()
	unlock, err := atomicfile.Lock(ctx, s.FilePath())
	if err == nil {
		defer unlock()
		if wasKilled() { // one that is being stopped looks the same, until its lock is free
			_, err = s.spawn(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		s.Noticef("The switchboard had ended, and stays off: %v.", err)
		if !s.isRunning() {
			_ = os.Remove(s.FilePath())
		}
	}
}

// Stop ends the switchboard for good, and reports whether one was running. Browsers run on.
func (s Server) Stop(ctx context.Context) (stopped bool, err error) {
	if file, _ := s.Find(); file == nil {
		return false, nil
	}
	unlock, err := atomicfile.Lock(ctx, s.FilePath())
	if err != nil {
		return false, err
	}
	defer unlock()
	file, running := s.Find()
	if running {
		if err := s.End(ctx, file); err != nil {
			return false, err
		}
	}
	_ = os.Remove(s.FilePath())
	return running, nil
}

// End asks a switchboard to end, and kills one that will not. The caller holds the lock of FilePath.
func (s Server) End(ctx context.Context, file *File) error {
	asking, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	_, _ = file.ask(asking, StopPath)
	if !s.awaitEnd(asking) && ctx.Err() == nil {
		file.Process.Kill()
	}
	if !file.Process.Wait(ctx, stopPatience) && s.isRunning() {
		return fmt.Errorf("the switchboard (pid %d) has not ended; run `bp serve --stop` again", file.Process.PID)
	}
	return nil
}

func (s Server) awaitEnd(ctx context.Context) bool {
	for s.isRunning() {
		if ctx.Err() != nil {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
	return true
}
