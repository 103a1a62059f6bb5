package launcher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bp/devtools"
	"bp/launcher/datadir"
)

// Start returns the running browser, launching it if it is stopped. Callers
// that race all get the same one. The timeout bounds the launch itself.
func (l Local) Start(ctx context.Context, headless bool, timeout time.Duration) (status Status, launched bool, err error) {
	if recorded, _ := l.Recorded(); recorded.BrowserID != "" && !recorded.Closing {
		if status = l.inspectBriefly(ctx); status.State == Running && !status.unrecorded {
			return status, false, nil
		}
	}
	unlock, err := l.Lock(ctx)
	if err != nil {
		return Status{}, false, err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	l.awaitClosing(ctx)
	if status = l.inspectSettled(ctx); status.State != Stopped {
		if status.unrecorded {
			_ = l.record(status.Instance) // only saves time later
		}
		return status, false, status.Err
	}
	if status, err = l.launch(ctx, headless); err != nil {
		return Status{}, false, fmt.Errorf("cannot start %q: %w", l.Name, err)
	}
	return status, true, nil
}

// awaitClosing waits for a browser that a killed bp had asked to quit, since
// it answers for a while yet. The caller holds the lock.
func (l Local) awaitClosing(ctx context.Context) {
	if recorded, _ := l.Recorded(); recorded.Closing && !recorded.Process.Wait(ctx, ProbeTimeout) && ctx.Err() == nil {
		recorded.Closing = false // the request never reached it
		_ = l.record(recorded)
	}
}

// ProbeTimeout is how long a browser may take to say who it is before it counts as mute.
const ProbeTimeout = 5 * time.Second

func (l Local) inspectBriefly(ctx context.Context) Status {
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	return l.inspect(ctx)
}

// inspectSettled waits out a browser of ours that is still starting or
// quitting, as one is when it has just crashed, or the bp that held the lock was killed.
func (l Local) inspectSettled(ctx context.Context) Status {
	for giveUp := time.Now().Add(ProbeTimeout); ; time.Sleep(20 * time.Millisecond) {
		status := l.inspectBriefly(ctx)
		inTransit := status.State == Unreachable && status.Instance.Process.PID != 0 || status.State == Stopped && l.lingers()
		if !inTransit || ctx.Err() != nil || time.Now().After(giveUp) {
			return status
		}
	}
}

func (l Local) launch(ctx context.Context, headless bool) (Status, error) {
	if !PortIsFree(l.Port) {
		// A browser with a port of its own would not fail: it would listen on [::1] instead.
		return Status{}, PortTaken(ctx, l.Port)
	}
	steady, interrupted, release := outlastInterrupt(ctx)
	defer release()
	for again := false; ; again = true {
		p, err := l.prepare(ctx, headless)
		if inUse, ok := errors.AsType[*datadir.InUseError](err); ok {
			return Status{}, fmt.Errorf("%w, or start it with --remote-debugging-port=%d so that bp can use it", inUse, l.Port)
		} else if err != nil {
			return Status{}, err
		}
		if l.OpenPort {
			p.debugging = byPort
		}
		instance, version, err := p.spawn(steady, interrupted)
		var frame Size
		if err == nil {
			frame, err = p.finish(steady)
		}
		if err == nil && (!p.learn(version.Browser, frame) || again) {
			instance.IsShell = IsShell(version.Browser)
			if err = l.record(instance); err == nil {
				return Status{State: Running, Instance: instance, Version: version}, nil
			}
		}
		_, _ = l.end(context.WithoutCancel(ctx), instance)
		if err != nil {
			return Status{}, err
		}
	}
}

// outlastInterrupt splits a context into its deadline and its cancellation. Others may
// be using a browser from the moment that it answers, so only until then does Ctrl-C end it.
func outlastInterrupt(ctx context.Context) (steady context.Context, interrupted <-chan struct{}, release func()) {
	deadline, _ := ctx.Deadline()
	steady, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	signal := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			close(signal)
		}
	})
	return steady, signal, func() { stop(); cancel() }
}

// finish opens the first tab, and applies and checks what no flag can promise.
func (p plan) finish(ctx context.Context) (frame Size, err error) {
	endpoint := devtools.Local(p.Port)
	if !p.headless {
		endpoint = endpoint.On(desktopOf(p.DataDir, p.Options))
	}
	if _, locked := datadir.ReadLock(p.DataDir); p.install.Confinement != "" && !locked {
		return frame, fmt.Errorf("the browser is not using %s, so its logins would not last. %s", p.DataDir, confinementHint)
	}
	if err := p.openFirstTab(ctx, endpoint); err != nil {
		return frame, err
	}
	if err := p.loadExtensions(ctx, endpoint); err != nil {
		return frame, err
	}
	if p.Options.Viewport == (Size{}) {
		return p.learned.Frame, nil
	}
	return p.fitViewport(ctx, endpoint)
}
