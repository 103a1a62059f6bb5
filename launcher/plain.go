package launcher

import (
	"context"
	"fmt"
	"time"

	"bp/launcher/process"
)

// PlainWindow is a browser that runs with no debugging connection at all.
type PlainWindow struct {
	exited <-chan error
	plan   plan
}

// OpenPlain opens an address in a window on the data folder. The browser must be stopped.
func (l Local) OpenPlain(ctx context.Context, address string) (*PlainWindow, error) {
	unlock, err := l.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p, err := l.prepare(ctx, false)
	if err != nil {
		return nil, err
	}
	if p.headless {
		return nil, fmt.Errorf(`the browser of %q has no window; choose another "browser"`, l.Name)
	}
	p.debugging = noDebugging
	exited, err := p.run(p.command("--", address))
	return &PlainWindow{exited: exited, plan: p}, err
}

// Wait returns once the person has closed the browser. If ctx ends first, it has the browser save its logins and quit.
func (w *PlainWindow) Wait(ctx context.Context) error {
	var exit error
	for ticks, spawned := time.Tick(100*time.Millisecond), true; ; {
		select {
		case exit = <-w.exited:
			spawned = false
		case <-ticks:
		case <-ctx.Done():
			return w.quit(context.WithoutCancel(ctx))
		}
		if spawned || w.plan.findOwned() != 0 { // a wrapper script may leave the browser running
			continue
		}
		if exit != nil {
			return w.plan.failure(describeExit(exit))
		}
		return nil
	}
}

func (w *PlainWindow) quit(ctx context.Context) error {
	browser, _ := process.Identify(w.plan.findOwnedBrowser())
	group := process.Group(browser.PID)
	browser.Interrupt()
	if !browser.Wait(ctx, closePatience) {
		return fmt.Errorf("the window of %q is still open; close it, and its logins are kept", w.plan.Name)
	}
	process.WaitGroup(ctx, group, helperPatience)
	return nil
}
