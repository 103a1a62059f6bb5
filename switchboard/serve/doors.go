package serve

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

// doors are ports whose root is one remote profile. Some tools keep only the
// host and port of an address, so /p/NAME would take them to the active profile.
type doors struct {
	mu      sync.Mutex
	ports   map[string]int
	servers []*http.Server
}

// serveHTTP answers on a listener in the background. With a door, its root is that profile.
func (s *Server) serveHTTP(listener net.Listener, door string) *http.Server {
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.route(w, r, door) }),
		ReadHeaderTimeout: devtools.StepTimeout, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return s.life }, ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { s.stop(server.Serve(listener)) }()
	return server
}

// openDoor returns a profile's own port, which is the one that it had before if that is free.
func (s *Server) openDoor(board *switchboard.Board, p *config.Profile) (int, error) {
	s.doors.mu.Lock()
	defer s.doors.mu.Unlock()
	if s.life.Err() != nil {
		return 0, errStopping
	}
	if port := s.doors.ports[p.Name]; port != 0 {
		return port, nil
	}
	port := board.Door(p)
	for range 10 {
		if port != 0 {
			if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
				if s.doors.ports == nil {
					s.doors.ports = map[string]int{}
				}
				s.doors.ports[p.Name], s.doors.servers = port, append(s.doors.servers, s.serveHTTP(listener, p.Name))
				return port, nil
			}
		}
		var err error
		if port, err = board.NewDoor(p); err != nil {
			return 0, err
		}
	}
	return 0, errors.New("the switchboard found no free port for the profile")
}

// reopenDoors makes good the addresses that an earlier switchboard handed out.
func (s *Server) reopenDoors() {
	for _, p := range s.home.Config.Profiles {
		if s.home.Door(p) != 0 {
			_, _ = s.openDoor(s.home, p) // the next command reports a failure
		}
	}
}

func (ds *doors) has(port int) bool {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	for _, open := range ds.ports {
		if open == port {
			return true
		}
	}
	return false
}

func (ds *doors) closeAll() {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	for _, server := range ds.servers {
		_ = server.Close()
	}
}
