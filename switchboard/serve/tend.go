package serve

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

const (
	tendEvery   = time.Second
	maxLogBytes = 1 << 20
)

// everyTick calls do now and then once a second, until ctx ends.
func everyTick(ctx context.Context, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-time.After(tendEvery):
		case <-ctx.Done():
		}
	}
}

// tend keeps up with what no command announces: an edited config, a browser that someone restarted.
func (s *Server) tend() {
	var holding retries
	defer holding.wait()
	var endedBefore, endedWhenFreed int64
	everyTick(s.life, func() {
		if _, err := os.Stat(s.home.ServerPath()); errors.Is(err, os.ErrNotExist) {
			s.stop(errors.New("the switchboard's state folder is gone, so no command could reach it"))
		}
		if log, err := os.Stat(s.home.ServerLogPath()); err == nil && log.Size() > maxLogBytes {
			_ = os.Truncate(s.home.ServerLogPath(), 0)
		}
		// The command behind a fresh switch has yet to ask how many were moved.
		if active, err := os.Stat(s.home.ActivePath()); err != nil || time.Since(active.ModTime()).Abs() > devtools.StepTimeout {
			s.links.moved.Store(0)
		}
		s.cutStale()
		s.tunnels.closeStale(s.whereNow)
		s.tendHolds(&holding)
		// Go would keep what a rush of clients needed for minutes.
		ended := s.links.ended.Load()
		if ended == endedBefore && ended != endedWhenFreed {
			runtime.GC() // pooled buffers outlive one collection
			debug.FreeOSMemory()
			endedWhenFreed = ended
		}
		endedBefore = ended
	})
}

func (s *Server) tendHolds(holding *retries) {
	names := s.holds.names() // a remote browser is left alone until it has been used
	for _, p := range s.profiles() {
		if switchboard.NeedsHold(p) && !p.IsRemote() && !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	for _, name := range names {
		board, p, err := s.Profile(name)
		switch {
		case p == nil && s.whereNow(name) == "" || err == nil && !switchboard.NeedsHold(p):
			s.holds.release(name)
		case err == nil && !s.holds.isKept(p) && (p.IsRemote() || isAlive(board, p)):
			holding.try(name, func() { _ = s.hold(s.life, board, p) }) // the next command reports a failure
		}
	}
}

func isAlive(board *switchboard.Board, p *config.Profile) bool {
	launch, _ := board.Local(p).Recorded()
	return launch.Process.Alive()
}
