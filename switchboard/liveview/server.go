// Package liveview shows a browser's tab in another browser and passes on what
// a person does there, so that they can sign in on a machine with no screen,
// or watch and help an agent.
package liveview

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"bp/devtools"
	"bp/internal/fault"
)

// DefaultPort is the first port that a view tries when none was asked for.
const DefaultPort = 9500

const (
	spareDefaultPorts = 20
	// closeTimeout is how long the tabs get to be put back, and the pages to learn that the view is over.
	closeTimeout = 5 * time.Second
)

// Ending is why a view is over.
type Ending string

// The endings, as the page is told them.
const (
	PressedDone   Ending = "done"
	PressedCancel Ending = "cancelled"
	Closed        Ending = "closed"
	BrowserLost   Ending = "lost"
	TabClosed     Ending = "tab-closed"
)

// Err is non-nil if the browser or the tab went away under the person.
func (e Ending) Err() error {
	switch e {
	case BrowserLost:
		return fault.Advise(fault.NoBrowser.Errorf("the browser closed while a person had its tab"), "%s shows its state", fault.Run("status"))
	case TabClosed:
		return errors.New("the tab was closed before the person was done")
	}
	return nil
}

// Server is a running live view.
type Server struct {
	port     int
	token    string
	http     *http.Server
	listener net.Listener
	ctx      context.Context
	cancel   context.CancelFunc
	over     chan struct{}
	only     *browserView // nil in an overview
	overview *overview    // nil otherwise

	mu      sync.Mutex
	views   map[string]*browserView
	sockets map[*socket]struct{}
	ending  Ending
	verdict string
}

// Watch serves a view that follows the profile's sessions, or starts at a tab if one is given.
// Like every view it listens on loopback, outlives ctx and runs until Close. Port 0 picks a port.
func Watch(ctx context.Context, profile Profile, tab string, port int) (*Server, error) {
	return serveOne(ctx, profile, tab, nil, port)
}

// HandOver serves a view of the task's tab and its pop-ups, laid out for the person's screen.
func HandOver(ctx context.Context, profile Profile, task Task, port int) (*Server, error) {
	return serveOne(ctx, profile, task.Tab, &task, port)
}

// WatchAll serves one page for every running profile. It calls look once a second while that is open.
func WatchAll(ctx context.Context, look func(context.Context) Overview, port int) (*Server, error) {
	s, err := newServer(ctx, port)
	if err != nil {
		return nil, err
	}
	s.overview = &overview{server: s, look: look}
	s.overview.refresh()
	s.start()
	return s, nil
}

func serveOne(ctx context.Context, profile Profile, tab string, task *Task, port int) (*Server, error) {
	s, err := newServer(ctx, port)
	if err != nil {
		return nil, err
	}
	s.only = newBrowserView(s, profile, tab, task)
	s.views[profile.Name] = s.only
	link, err := s.only.connect(ctx)
	if err != nil {
		s.cancel()
		_ = s.listener.Close()
		return nil, err
	}
	go s.only.run(link)
	s.start()
	return s, nil
}

func newServer(ctx context.Context, port int) (*Server, error) {
	listener, err := listen(port)
	if err != nil {
		return nil, err
	}
	s := &Server{
		port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(), listener: listener,
		over: make(chan struct{}), views: map[string]*browserView{}, sockets: map[*socket]struct{}{},
	}
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return s, nil
}

func (s *Server) start() {
	s.http = &http.Server{Handler: http.HandlerFunc(s.route), ReadHeaderTimeout: devtools.StepTimeout, IdleTimeout: time.Minute}
	go func() { _ = s.http.Serve(s.listener) }()
}

func listen(port int) (listener net.Listener, err error) {
	last := port
	if port == 0 {
		port, last = DefaultPort, DefaultPort+spareDefaultPorts
	}
	for candidate := port; candidate <= last; candidate++ {
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(candidate)); err == nil {
			return listener, nil
		}
	}
	return nil, fault.Advise(fmt.Errorf("cannot serve the live view on port %d: %w", port, err), "choose another with %s", fault.Retry("port", ""))
}

// Port is the loopback port that the view listens on.
func (s *Server) Port() int { return s.port }

// URL is the link to the view. Whoever holds it can drive the tabs that it shows.
func (s *Server) URL() string {
	return fmt.Sprintf("http://127.0.0.1:%d/?token=%s", s.port, s.token)
}

// Done is closed once the view has an Ending.
func (s *Server) Done() <-chan struct{} { return s.over }

// Ending is why the view is over, or "" while it is not.
func (s *Server) Ending() Ending {
	ending, _ := s.outcome()
	return ending
}

// TaskTab is the id of a hand-over's tab, which changes if the browser restarts.
func (s *Server) TaskTab() string {
	s.only.mu.Lock()
	defer s.only.mu.Unlock()
	return s.only.task.Tab
}

// Used names the profiles in which a person has done more than watch.
func (s *Server) Used() (profiles []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, view := range s.views {
		if view.used.Load() {
			profiles = append(profiles, name)
		}
	}
	return profiles
}

func (s *Server) outcome() (ending Ending, verdict string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ending, s.verdict
}

func (s *Server) end(why Ending, verdict string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ending != "" {
		return
	}
	s.ending, s.verdict = why, verdict
	close(s.over)
	for socket := range s.sockets {
		socket.wake()
	}
}

// Close puts the tabs back as they were, tells open pages that the view is over, and stops serving.
func (s *Server) Close() {
	defer s.cancel()
	s.end(Closed, "")
	_ = s.http.Close()
	s.mu.Lock()
	views, sockets := maps.Clone(s.views), maps.Clone(s.sockets)
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(s.ctx, closeTimeout)
	defer cancel()
	for _, view := range views {
		view.release(ctx)
	}
	for socket := range sockets {
		select {
		case <-socket.gone:
		case <-ctx.Done():
		}
	}
}
