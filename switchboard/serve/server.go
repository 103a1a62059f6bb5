// Package serve is the switchboard's process: one address that looks like a
// browser and follows the active profile, and all else that needs bp to stay alive.
package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher/process"
	"bp/switchboard"
)

// Options says how a switchboard runs.
type Options struct {
	// Background marks one that a command started. It does no chores, and gives way to `bp serve`.
	Background bool
	// Chores run beside keep_alive, in the foreground only, each in its own goroutine until its context ends.
	Chores []Chore
}

// Chore is repeating work of `bp serve`.
type Chore func(ctx context.Context, s *Server)

// Server is a running switchboard.
type Server struct {
	// home has the config as it was at the start: its paths and address hold, its profiles may not.
	home     *switchboard.Board
	token    string
	life     context.Context
	stop     context.CancelCauseFunc
	work     sync.WaitGroup
	settings *settings
	links    links
	turns    turns
	tunnels  tunnels
	holds    holds
	doors    doors
}

var errAskedToStop = errors.New("asked to stop")

// Serve runs the switchboard until ctx ends or a command stops it. Browsers run on.
func Serve(ctx context.Context, board *switchboard.Board, opts Options) error {
	s := &Server{token: rand.Text()}
	s.life, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	s.home = board.With(board.Config)
	s.home.Resident = s
	listener, release, err := s.claim(ctx, opts.Background)
	if err != nil {
		return err
	}
	defer release()

	s.reopenDoors()
	server := s.serveHTTP(listener, "")
	s.home.Noticef("The switchboard is at http://%s", listener.Addr())
	s.work.Go(s.tend)
	if !opts.Background {
		for _, chore := range append([]Chore{keepAlive}, opts.Chores...) {
			s.work.Go(func() { chore(s.life, s) })
		}
	}

	<-s.life.Done()
	s.links.cut("bp: the switchboard is stopping", func(*link) bool { return true })
	_ = server.Close()
	s.doors.closeAll()
	s.tunnels.closeAll()
	s.work.Wait()
	s.holds.releaseAll()
	cause := context.Cause(s.life)
	// The file of one in the background stays after a signal, so that the next command brings it back.
	s.settings.close(!opts.Background && ctx.Err() != nil)
	if ctx.Err() != nil || errors.Is(cause, errAskedToStop) {
		return nil
	}
	return cause
}

// claim makes this process the state folder's one switchboard.
func (s *Server) claim(ctx context.Context, background bool) (listener net.Listener, release func(), err error) {
	board := s.home
	if !background { // else the command that started this one holds the lock
		unlock, err := atomicfile.Lock(ctx, board.ServerPath())
		if err != nil {
			return nil, nil, err
		}
		defer unlock()
	}
	file := &switchboard.ServerFile{Listen: board.Config.Listen, Token: s.token, Background: background, Release: board.Program.Release, Built: board.Program.Built()}
	file.Process, _ = process.Identify(os.Getpid())
	switch old, running := board.Server(); {
	case running && (background || !old.Background):
		return nil, nil, fault.Failed.Errorf("the switchboard is already running (pid %d); `bp serve --stop` ends it", old.Process.PID)
	case running:
		if err := board.EndServer(ctx, old); err != nil {
			return nil, nil, err
		}
		board.Noticef("Took over from the switchboard in the background (pid %d).", old.Process.PID)
	case old != nil && background:
		file.Bindings = old.Bindings // addresses that were handed out must keep their meaning
	}
	if listener, err = net.Listen("tcp", file.Listen); err != nil {
		return nil, nil, s.cannotListen(ctx, err)
	}
	if !background { // before anyone can see it run, or this could undo their `bp stop`
		for _, p := range board.Config.Profiles {
			board.EndRest(p)
		}
	}
	s.settings = newSettings(board, file)
	pulse := board.ServerPulse()
	if err = board.WriteServer(file); err == nil {
		_, err = pulse.TryLockContext(ctx, time.Millisecond)
	}
	if err != nil {
		_ = listener.Close()
		return nil, nil, err
	}
	return listener, func() { _ = pulse.Unlock() }, nil
}

func (s *Server) cannotListen(ctx context.Context, err error) error {
	c := s.home.Config
	if pid := process.Listener(ctx, c.ListenPort()); pid != 0 {
		err = fmt.Errorf("%s is taken by %s, which is not this config's switchboard", c.Listen, process.Describe(pid))
	}
	return fault.Failed.Errorf(`%w; set another "listen" in %s, such as "127.0.0.1:%d"`, err, c.File, s.home.FreePort(c))
}
