// Package serve is the switchboard's process: one address that looks like a
// browser and follows the active profile, keep_alive, and timed health checks.
package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/access"
	"bp/switchboard/ports"
	"bp/switchboard/servercontrol"
)

// Server is a running switchboard.
type Server struct {
	// home has the config as it was at the start: its paths and address hold, its profiles may not.
	home *switchboard.Board
	// background marks one that a command started. It keeps nothing alive, checks no health, and gives way to `bp serve`.
	background  bool
	token       string
	life        context.Context
	stop        context.CancelCauseFunc
	config      configCache
	connections connections
}

var errAskedToStop = errors.New("asked to stop")

// Serve runs the switchboard until ctx ends or a command stops it. Browsers run on.
func Serve(ctx context.Context, board *switchboard.Board, background bool) error {
	board = board.With(board.Config)
	board.WorkDir = "" // the folder that the switchboard was started in chooses nothing
	s := &Server{home: board, background: background, token: rand.Text()}
	s.life, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	listener, release, err := s.claim(ctx)
	if err != nil {
		return err
	}
	defer release()

	server := &http.Server{
		Handler: http.HandlerFunc(s.route), ConnContext: access.WithConn, ErrorLog: log.New(noticeWriter{board}, "", 0),
		ReadHeaderTimeout: devtools.StepTimeout, IdleTimeout: time.Minute,
	}
	go func() { s.stop(server.Serve(listener)) }()
	board.Noticef("The switchboard is at http://%s", listener.Addr())
	var work sync.WaitGroup
	work.Go(s.reconcile)
	if !background {
		work.Go(s.keepAlive)
		work.Go(s.checkHealth)
	}

	<-s.life.Done()
	s.connections.close("bp: the switchboard is stopping", func(*connection) bool { return true })
	_ = server.Close()
	work.Wait()
	// The file of one in the background stays after a signal, so that the next command brings it back.
	if !background && ctx.Err() != nil {
		_ = os.Remove(board.Server().FilePath())
	}
	cause := context.Cause(s.life)
	if ctx.Err() != nil || errors.Is(cause, errAskedToStop) {
		return nil
	}
	return cause
}

// noticeWriter passes what the HTTP server logs, such as a handler's panic, to the switchboard's log.
type noticeWriter struct{ board *switchboard.Board }

func (w noticeWriter) Write(text []byte) (int, error) {
	w.board.Noticef("%s", strings.TrimSpace(string(text)))
	return len(text), nil
}

// claim makes this process the state folder's one switchboard.
func (s *Server) claim(ctx context.Context) (listener net.Listener, release func(), err error) {
	board, background := s.home, s.background
	if !background { // else the command that started this one holds the lock
		unlock, err := atomicfile.Lock(ctx, board.Server().FilePath())
		if err != nil {
			return nil, nil, err
		}
		defer unlock()
	}
	file := &servercontrol.File{Listen: board.Config.Listen, Token: s.token, Background: background, Release: board.Program.Release, Built: board.Program.Built(), ChecksUsers: true}
	file.Process, _ = process.Identify(os.Getpid())
	switch old, running := board.Server().Find(); {
	case running && (background || !old.Background):
		return nil, nil, fault.Failed.Errorf("the switchboard is already running (pid %d); `bp serve --stop` ends it", old.Process.PID)
	case running:
		if err := board.Server().End(ctx, old); err != nil {
			return nil, nil, err
		}
		board.Noticef("Took over from the switchboard in the background (pid %d).", old.Process.PID)
	}
	if listener, err = net.Listen("tcp", file.Listen); err != nil {
		return nil, nil, s.cannotListen(ctx, err)
	}
	if !background { // before anyone can see it run, or this could undo their `bp stop`
		for _, p := range board.Config.Profiles {
			board.StopMark(p).Clear()
		}
	}
	pulse := board.Server().AliveLock()
	if err = board.Server().Write(file); err == nil {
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
	return fault.Failed.Errorf(`%w; set another "listen" in %s, such as "127.0.0.1:%d"`, err, c.File, ports.Free(c))
}
