package serve

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"bp/internal/fault"
	"bp/launcher/process"
	"bp/launcher/tunnel"
	"bp/switchboard"
	"bp/switchboard/config"
)

// tunnels has the latest passage of each profile that has needed one.
type tunnels struct {
	mu       sync.Mutex
	passages map[string]*passage
	running  sync.WaitGroup
}

// passage is one run of a tunnel's command.
type passage struct {
	where   string
	env     []string
	backoff backoff
	cancel  context.CancelFunc

	settled chan struct{} // closed once port or err is set
	ended   chan struct{}
	port    int
	err     error
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// openTunnel returns the port of a profile's tunnel. Callers that come together share one attempt.
func (s *Server) openTunnel(ctx context.Context, board *switchboard.Board, p *config.Profile, order switchboard.TunnelOrder) (switchboard.Answer, error) {
	current, err := s.passageFor(board, p, order)
	if err != nil {
		return switchboard.Answer{}, err
	}
	fresh := !isClosed(current.settled)
	select {
	case <-current.settled:
	case <-ctx.Done():
		return switchboard.Answer{}, ctx.Err()
	}
	if isClosed(current.ended) {
		return switchboard.Answer{}, fault.NoBrowser.Errorf("profile %q is unreachable: %w", p.Name, current.err)
	}
	return switchboard.Answer{Port: current.port, Fresh: fresh}, nil
}

func (s *Server) passageFor(board *switchboard.Board, p *config.Profile, order switchboard.TunnelOrder) (*passage, error) {
	s.tunnels.mu.Lock()
	defer s.tunnels.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errStopping
	}
	next := &passage{where: whereabouts(p), env: order.Env, settled: make(chan struct{}), ended: make(chan struct{})}
	if last := s.tunnels.passages[p.Name]; last != nil {
		if last.where == next.where {
			usable := !isClosed(last.settled) || !isClosed(last.ended) && last.port != order.Broken
			if usable || order.Looking && !last.backoff.isDue(time.Now()) {
				return last, nil
			}
			next.backoff = last.backoff
		}
		if last.cancel(); next.env == nil {
			next.env = last.env
		}
	}
	next.backoff.attempt(time.Now())
	if s.tunnels.passages == nil {
		s.tunnels.passages = map[string]*passage{}
	}
	s.tunnels.passages[p.Name] = next
	var ctx context.Context
	ctx, next.cancel = context.WithCancel(s.life)
	s.tunnels.running.Go(func() { next.run(ctx, board, p) })
	return next, nil
}

func (pass *passage) run(ctx context.Context, board *switchboard.Board, p *config.Profile) {
	defer pass.cancel()
	command := tunnel.Command{Args: p.Tunnel, Dir: filepath.Dir(board.Config.File), Env: pass.env}
	if p.SSH != "" {
		command.Args = tunnel.SSH(p.SSH, p.Port)
	}
	if command.Env == nil {
		command.Env = process.Environ()
	}
	opening, cancel := context.WithTimeout(ctx, board.Config.LaunchTimeout)
	defer cancel()
	open, err := tunnel.Open(opening, command)
	if err != nil {
		if pass.err = err; p.SSH != "" {
			pass.err = fmt.Errorf("%w\n`ssh %s` must log in with no question asked; run it once by hand", err, p.SSH)
		}
		close(pass.ended)
		close(pass.settled)
		return
	}
	pass.port = open.Port
	close(pass.settled)
	select {
	case <-open.Done():
		board.Noticef("The tunnel of %q dropped, and opens again when it is needed: %v", p.Name, open.Err())
	case <-ctx.Done():
		open.Close()
	}
	pass.err = open.Err()
	close(pass.ended)
}

// closeStale ends the tunnels that lead where no profile is any more.
func (ts *tunnels) closeStale(whereNow func(name string) string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for name, pass := range ts.passages {
		if where := whereNow(name); where != pass.where && where != unreadable {
			pass.cancel()
			delete(ts.passages, name)
		}
	}
}

// closeAll waits for the tunnels, which end with the switchboard's life.
func (ts *tunnels) closeAll() {
	ts.closeStale(func(string) string { return "" })
	ts.running.Wait()
}
