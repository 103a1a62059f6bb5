package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bp/devtools"
	"bp/internal/fault"
)

// blocker says what is known to keep the page from answering. The mutex must be held.
func (t *Tab) blocker() error {
	switch {
	case t.crashed:
		return fault.Advise(ErrCrashed, "%s loads its page again", fault.Run("reload"))
	case t.dialog != nil:
		return fault.Advise(fmt.Errorf("%w: %s", ErrDialog, t.dialog), "%s answers it", fault.Run("dialog", "accept|dismiss"))
	}
	return nil
}

func answered(call *devtools.Pending) bool {
	select {
	case <-call.Done():
		return true
	default:
		return false
	}
}

// explain turns the failure of a CDP call into its cause and remedy, and says how far the action had come.
func (r *run) explain(err error) error {
	if err == nil {
		return nil
	}
	r.drain(r.link)
	var pending bool
	if r.locked(func() { pending = r.arriving != "" || r.leaving && !r.loadOf(r.mainFrame).committed }); pending && r.sent && gaveUp(err) && !errors.Is(context.Cause(r.ctx), ErrDialog) {
		// Until this navigation ends, the tab answers no other command.
		r.afterwards(func(ctx context.Context) { _ = r.link.Call(ctx, "Page.stopLoading", nil, nil) })
	}
	switch cause := context.Cause(r.ctx); {
	case errors.Is(cause, ErrDialog), errors.Is(cause, ErrCrashed):
		err = cause
	case errors.Is(err, context.DeadlineExceeded):
		err = r.timedOut()
	case errors.Is(err, devtools.ErrConnLost) && r.tabIsGone():
		err = fault.Advise(ErrClosed, "%s lists the open ones", fault.Run("tabs"))
	case errors.Is(err, devtools.ErrConnLost):
		err = fault.NoBrowser.Wrap(err)
	default:
		return err
	}
	if r.outcome.Did == "" && r.sent {
		return fmt.Errorf("the action was sent and may have taken effect, but %w", err)
	}
	return err
}

func gaveUp(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

type timeout string

func (t timeout) Error() string { return string(t) }
func (timeout) Unwrap() error   { return context.DeadlineExceeded }

func (r *run) timedOut() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.arriving != "":
		if r.sent {
			return fault.Advise(timeout(ShowURL(r.arriving)+" did not answer in time, so loading was stopped"), "a longer %s waits longer", fault.Retry("timeout", ""))
		}
		return fault.Advise(timeout("the tab is still waiting for "+ShowURL(r.arriving)), "try again, or load another page with %s", fault.Run("open"))
	case r.awaiting != "":
		return fault.Advise(timeout("timed out waiting for "+r.awaiting), "%s shows what is there", fault.Run("snapshot"))
	}
	return fault.Advise(timeout("the page did not answer in time: a script in it may be endless, or the browser has frozen it"),
		"%s wakes a frozen tab, and %s ends a stuck one", fault.Run("activate-tab", shortID(r.ID)), fault.Run("close-tab", shortID(r.ID)))
}

func (r *run) tabIsGone() bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), 2*time.Second)
	defer cancel()
	tabs, err := r.browser.Tabs(ctx)
	return err == nil && !slices.ContainsFunc(tabs, func(tab devtools.Target) bool { return tab.ID == r.ID })
}

func shortID(id string) string { return id[:min(len(id), 8)] }
