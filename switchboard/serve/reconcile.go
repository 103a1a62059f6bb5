package serve

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/active"
)

const (
	tickEvery   = time.Second
	maxLogBytes = 1 << 20
)

// everyTick calls do now and then once a second, until ctx ends.
func everyTick(ctx context.Context, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-time.After(tickEvery):
		case <-ctx.Done():
		}
	}
}

// reconcile keeps up with what no command announces, such as an edited config.
func (s *Server) reconcile() {
	var reviving retries
	defer reviving.wait()
	var endedBefore, endedWhenFreed int64
	everyTick(s.life, func() {
		if _, err := os.Stat(s.home.Server().FilePath()); errors.Is(err, os.ErrNotExist) {
			s.stop(errors.New("the switchboard's state folder is gone, so no command could reach it"))
		}
		if log, err := os.Stat(s.home.Server().LogPath()); err == nil && log.Size() > maxLogBytes {
			_ = os.Truncate(s.home.Server().LogPath(), 0)
		}
		// The command behind a fresh switch has yet to ask how many were closed.
		if active, err := os.Stat(string(active.In(s.home.Config.Paths))); err != nil || time.Since(active.ModTime()).Abs() > devtools.StepTimeout {
			s.connections.closedBySwitch.Store(0)
		}
		s.closeOutdated()
		s.reviveRelays(&reviving)
		// Go would keep what a rush of clients needed for minutes.
		ended := s.connections.ended.Load()
		if ended == endedBefore && ended != endedWhenFreed {
			runtime.GC() // pooled buffers outlive one collection
			debug.FreeOSMemory()
			endedWhenFreed = ended
		}
		endedBefore = ended
	})
}

// reviveRelays brings back the killed keepers of remote profiles, as after a reboot, since tools still point at their ports.
func (s *Server) reviveRelays(reviving *retries) {
	board, profiles := s.profiles()
	for _, p := range profiles {
		if !switchboard.IsRelayed(p) || !s.mayStartKeeper(p) {
			continue
		}
		_, wanted := board.Keeper(p).Dir().Read()
		if _, running := board.Keeper(p).Dir().Running(); wanted && !running {
			reviving.try(p.Name, func() { _ = board.Keeper(p).StartForRemote(s.life) }) // the next command reports a failure
		}
	}
}
