package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/network"
	cdppage "github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/devtools/intercept"
	"bp/internal/fault"
)

// This file is for a dialog that no event has told of: one that opened before
// the Tab was attached, or in another tab that shares the page's process.

const (
	// silenceLimit is how long a page may be silent before bp asks why.
	silenceLimit = 120 * time.Millisecond
	probePause   = 60 * time.Millisecond
)

// diagnoseSilence ends the run if a crash or a dialog is why the page has not answered.
//
// The browser tells a new connection nothing of a dialog that is open already.
// But it drops input while one is: a key event comes back at once, although the
// page answers nothing. A page that is merely busy holds the key event too.
func (r *run) diagnoseSilence(hello *devtools.Pending) {
	if answered(hello) {
		return
	}
	r.link.Send(r.ctx, "Inspector.enable", nil) // repeats the event of an earlier crash
	// This one passes a pending navigation, which holds other calls back.
	metrics := r.link.Send(r.ctx, "Performance.getMetrics", nil)
	silent := func() bool {
		select {
		case <-hello.Done():
		case <-metrics.Done():
		case <-time.After(probePause):
			return true
		}
		return false
	}
	// Input is also dropped until a new tab has its first document.
	if past, err := r.history(); err != nil || past.Current >= len(past.Entries) || past.Entries[past.Current].URL == "" {
		return
	}
	for dropped := 0; dropped < 3; {
		if !silent() {
			return
		}
		if dropped++; !r.dropsInput() {
			dropped = 0
		}
	}
	if !silent() {
		return
	}
	r.drain(r.link)
	r.locked(func() {
		if !r.crashed && r.arriving == "" {
			unknown := fmt.Errorf("%w; it opened while bp was not attached, so its text is unknown", ErrDialog)
			r.abort(fault.Advise(unknown, "%s cancels it", fault.Run("dismiss")))
		}
	})
}

// dropsInput reports whether the browser itself answers a key event: it then
// comes back ahead of a call that never leaves the browser.
func (r *run) dropsInput() bool {
	key := r.link.Send(r.ctx, "Input.dispatchKeyEvent", input.NewDispatchKeyEventArgs("keyUp"))
	if _, err := r.history(); err != nil {
		return false
	}
	select {
	case <-key.Done():
		return key.Wait(nil) == nil
	case <-time.After(time.Millisecond): // for its goroutine to run
	}
	<-key.Done()
	return false
}

// cancelUnknownDialog starts a navigation, which closes any dialog, and aborts
// it before it leaves the browser. The page sees only its dialog being cancelled.
func (r *run) cancelUnknownDialog() error {
	const nowhere = "://dismiss.bp.invalid/"
	aborting, err := intercept.Add(r.ctx, r.link.Conn, intercept.Rule{
		Patterns: []intercept.Pattern{{URL: "*" + nowhere + "*"}},
		OnRequest: func(context.Context, *intercept.Request) intercept.Verdict {
			return intercept.Fail(network.ErrorReasonAborted)
		},
	})
	if err != nil {
		return err
	}
	defer aborting.Remove()
	if err := r.link.Call(r.ctx, "Page.navigate", cdppage.NewNavigateArgs("http"+nowhere), nil); err != nil {
		return err
	}
	r.drain(r.link)
	r.locked(func() { r.arriving = "" })
	if err := r.greeted(); err != nil {
		if errors.Is(context.Cause(r.ctx), ErrDialog) {
			r.advise("the dialog may belong to another tab of the same site", "%s lists the tabs; dismiss it in its own", fault.Run("tabs"))
		}
		return err
	}
	r.did("dismissed the dialog")
	return nil
}
