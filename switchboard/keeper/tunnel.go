package keeper

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"bp/devtools"
	"bp/internal/backoff"
	"bp/launcher/process"
	"bp/launcher/tunnel"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// tunnelRunner runs a profile's tunnel, and again when it is needed after a drop.
type tunnelRunner struct {
	mu      sync.Mutex
	last    *tunnelRun
	env     []string
	retries backoff.Backoff
	running sync.WaitGroup
}

// tunnelRun is one run of a tunnel's command.
type tunnelRun struct {
	cancel   context.CancelFunc
	settled  chan struct{} // closed once endpoint or err is set
	ended    chan struct{}
	endpoint *devtools.Endpoint
	err      error
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// open returns a run that is open, other than the broken one. Callers that come together share one attempt.
func (t *tunnelRunner) open(ctx context.Context, k *Keeper, c *config.Config, p *config.Profile, probe control.Probe, broken *tunnelRun) (run *tunnelRun, isFresh bool, err error) {
	if run = t.runFor(k, c, p, probe, broken); run == nil {
		return nil, false, k.errorf("is stopping")
	}
	isFresh = !isClosed(run.settled)
	select {
	case <-run.settled:
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
	if isClosed(run.ended) {
		return nil, false, k.errorf("is unreachable: %w", run.err)
	}
	return run, isFresh, nil
}

func (t *tunnelRunner) runFor(k *Keeper, c *config.Config, p *config.Profile, probe control.Probe, broken *tunnelRun) *tunnelRun {
	t.mu.Lock()
	defer t.mu.Unlock()
	if k.life.Err() != nil {
		return nil
	}
	if last := t.last; last != nil {
		if !isClosed(last.ended) && last != broken || probe.Looking && !t.retries.IsDue(time.Now()) {
			return last
		}
		last.cancel()
	}
	if probe.Env != nil {
		t.env = probe.Env
	} else if t.env == nil {
		t.env = process.Environ()
	}
	t.retries.Attempt(time.Now())
	ctx, cancel := context.WithCancel(k.life)
	run := &tunnelRun{cancel: cancel, settled: make(chan struct{}), ended: make(chan struct{})}
	command := tunnel.Command{Args: p.Tunnel, Dir: filepath.Dir(c.File), Env: t.env}
	t.last = run
	t.running.Go(func() {
		if run.run(ctx, p, command, c.LaunchTimeout) {
			k.log.Printf("The tunnel dropped, and opens again when it is needed: %v", run.err)
		}
	})
	return run
}

func (run *tunnelRun) run(ctx context.Context, p *config.Profile, command tunnel.Command, patience time.Duration) (dropped bool) {
	defer run.cancel()
	opening, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var open *tunnel.Tunnel
	if p.SSH == "" {
		open, run.err = tunnel.Open(opening, command)
	} else if open, run.err = tunnel.OpenSSH(opening, p.SSH, p.Port, command); run.err != nil {
		run.err = fmt.Errorf("%w\n`ssh %s` must log in with no question asked; run it once by hand", run.err, p.SSH)
	}
	if run.err != nil {
		close(run.ended)
		close(run.settled)
		return false
	}
	// The address is only what the far browser sees in the Host header.
	run.endpoint = devtools.Local(cmp.Or(p.Port, 9222)).Via(devtools.Route{Dial: open.Dial})
	close(run.settled)
	select {
	case <-open.Done():
		dropped = true
	case <-ctx.Done():
		open.Close()
	}
	run.err = open.Err()
	close(run.ended)
	return dropped
}

// close waits for the command, which ends with the keeper's life.
func (t *tunnelRunner) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running.Wait()
}
