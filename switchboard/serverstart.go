package switchboard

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

const serverStopPatience = 5 * time.Second

// Program is the bp that a board starts as a keeper or as the switchboard. The zero value is the one on PATH.
type Program struct {
	Self    bool // this very executable
	Release string
}

// Path locates the executable.
func (p Program) Path() (string, error) {
	if p.Self {
		return os.Executable()
	}
	return exec.LookPath("bp")
}

// Built is the executable's date, which orders releases and development builds alike.
func (p Program) Built() time.Time {
	path, _ := p.Path()
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// unfit says why a running switchboard cannot be relied on, or returns "".
func (b *Board) unfit(file *ServerFile) string {
	switch {
	case file.Listen != b.Config.Listen:
		return fmt.Sprintf("listens on %s, not on the config's %s", file.Listen, b.Config.Listen)
	case !file.ChecksUsers, file.Release != b.Program.Release && file.Built.Before(b.Program.Built()):
		return fmt.Sprintf("is an older bp (%s)", file.Release)
	}
	return ""
}

// ensureServer returns a switchboard that is fit for use, and starts one in the background if need be.
func (b *Board) ensureServer(ctx context.Context) (*ServerFile, error) {
	if file, running := b.Server(); running && b.unfit(file) == "" {
		return file, nil
	}
	unlock, err := atomicfile.Lock(ctx, b.ServerPath())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if file, running := b.Server(); running {
		why := b.unfit(file)
		if why == "" {
			return file, nil
		}
		if !file.Background {
			return nil, fault.Failed.Errorf("the running `bp serve` (pid %d) %s; restart it, or end it with `bp serve --stop`", file.Process.PID, why)
		}
		b.Noticef("Replacing the switchboard, which %s.", why)
		if err := b.EndServer(ctx, file); err != nil {
			return nil, err
		}
	}
	return b.spawnServer(ctx)
}

// replaceOldServer is for when a keeper starts. A switchboard that lets every user in would lead them past the keeper's check.
func (b *Board) replaceOldServer(ctx context.Context) {
	if file, running := b.Server(); running && !file.ChecksUsers {
		if _, err := b.ensureServer(ctx); err != nil {
			b.Noticef("Every user of this machine can still reach your browsers through the switchboard: %v.", err)
		}
	}
}

func (b *Board) spawnServer(ctx context.Context) (*ServerFile, error) {
	program, err := b.Program.Path()
	if err != nil {
		return nil, fmt.Errorf("cannot start the switchboard: %w", err)
	}
	log, err := os.OpenFile(b.ServerLogPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	earlier, _ := log.Seek(0, io.SeekEnd) // the last words of a switchboard that died stay
	paths, _ := json.Marshal(b.Config.Paths)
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
			return nil, fmt.Errorf("the switchboard has not started yet; see %s: %w", b.ServerLogPath(), ctx.Err())
		case err = <-exited:
			exited = nil
		}
		if file, running := b.Server(); running {
			return file, nil
		}
		if exited == nil {
			if said, _ := os.ReadFile(b.ServerLogPath()); int64(len(said)) > earlier {
				err = errors.New(strings.TrimPrefix(strings.TrimSpace(string(said[earlier:])), "bp: "))
			} else if full := atomicfile.CheckRoom(b.Config.State); full != nil { // which is why it could not say so
				err = full
			}
			return nil, fault.Failed.Errorf("cannot start the switchboard: %w", err)
		}
	}
}

// ReviveServer brings back a switchboard that was killed, since tools still
// point at its address. If it cannot, it says so once and gives up.
func (b *Board) ReviveServer(ctx context.Context) {
	wasKilled := func() bool {
		file, running := b.Server()
		return file != nil && !running
	}
	if !wasKilled() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, b.Config.LaunchTimeout)
	defer cancel()
	unlock, err := atomicfile.Lock(ctx, b.ServerPath())
	if err == nil {
		defer unlock()
		if wasKilled() { // one that is being stopped looks the same, until its lock is free
			_, err = b.spawnServer(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		b.Noticef("The switchboard had ended, and stays off: %v.", err)
		if !b.serverRuns() {
			_ = os.Remove(b.ServerPath())
		}
	}
}

// StopServer ends the switchboard for good, and reports whether one was running. Browsers run on.
func (b *Board) StopServer(ctx context.Context) (stopped bool, err error) {
	if file, _ := b.Server(); file == nil {
		return false, nil
	}
	unlock, err := atomicfile.Lock(ctx, b.ServerPath())
	if err != nil {
		return false, err
	}
	defer unlock()
	file, running := b.Server()
	if running {
		if err := b.EndServer(ctx, file); err != nil {
			return false, err
		}
	}
	_ = os.Remove(b.ServerPath())
	return running, nil
}

// EndServer asks a switchboard to end, and kills one that will not. The caller holds the lock of ServerPath.
func (b *Board) EndServer(ctx context.Context, file *ServerFile) error {
	asking, cancel := context.WithTimeout(ctx, serverStopPatience)
	defer cancel()
	_, _ = file.ask(asking, StopPath)
	if !b.awaitServerEnd(asking) && ctx.Err() == nil {
		file.Process.Kill()
	}
	if !file.Process.Wait(ctx, serverStopPatience) && b.serverRuns() {
		return fmt.Errorf("the switchboard (pid %d) has not ended; run `bp serve --stop` again", file.Process.PID)
	}
	return nil
}

func (b *Board) awaitServerEnd(ctx context.Context) bool {
	for b.serverRuns() {
		if ctx.Err() != nil {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
	return true
}
