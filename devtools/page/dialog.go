package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	cdptarget "github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/internal/fault"
)

const (
	leavePage = "leave-page"
	// maxDialogs bounds the report of a page that raises dialogs in a loop.
	maxDialogs = 10
)

// Dialog is an alert, confirm, prompt or leave-page dialog, and what became of it.
type Dialog struct {
	Kind        string `json:"kind"`
	Message     string `json:"message"`
	Accepted    bool   `json:"accepted"`
	defaultText string
}

// String names the dialog and quotes its text.
func (d Dialog) String() string { return d.quote() }

func (d Dialog) quote() string {
	if d.Message == "" {
		return d.Kind + " dialog"
	}
	return d.Kind + " " + quote(d.Message)
}

func (d *Dialog) reply(answer Answer) params {
	d.Accepted = answer.Accept || d.Kind == "alert"
	text := d.defaultText
	if answer.Text != nil {
		text = *answer.Text
	}
	return params{"accept": d.Accepted, "promptText": text}
}

// answerDialog deals with the dialog that has just opened. The mutex is held.
func (r *run) answerDialog() {
	if r.answer == nil {
		r.abort(r.blocker())
		return
	}
	dialog := *r.dialog
	r.dialog = nil
	r.link.Send(r.ctx, "Page.handleJavaScriptDialog", dialog.reply(*r.answer))
	if len(r.outcome.Dialogs) < maxDialogs || !dialog.Accepted && r.firstRefused() < 0 {
		r.outcome.Dialogs = append(r.outcome.Dialogs, dialog)
	}
	if dialog.Kind == leavePage && !dialog.Accepted {
		clear(r.loads)
		r.arriving = ""
	}
}

func (r *run) firstRefused() int {
	return slices.IndexFunc(r.outcome.Dialogs, func(d Dialog) bool { return !d.Accepted })
}

func (r *run) refusedDialog() error {
	r.drain(r.link)
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.firstRefused()
	if i < 0 {
		return nil
	}
	err := fmt.Errorf("the page raised a %s, which was dismissed", r.outcome.Dialogs[i].quote())
	return fault.Advise(err, "to accept it, repeat the command with %s", fault.Retry("accept", ""))
}

// OpenDialog returns the dialog that blocks the tab, or nil. One that is older than the attachment has the kind "unknown".
func (t *Tab) OpenDialog(ctx context.Context) (open *Dialog, err error) {
	_, err = t.within(ctx, nil, func(r *run) error {
		if err := r.greeted(); err != nil {
			return err
		}
		r.drain(r.link)
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.blocker()
	})
	if !errors.Is(err, ErrDialog) {
		return nil, err
	}
	t.locked(func() { open = new(*cmp.Or(t.dialog, &Dialog{Kind: "unknown"})) })
	return open, t.vetAddress(ctx)
}

// vetAddress applies Allow to a tab whose page cannot answer.
func (t *Tab) vetAddress(ctx context.Context) error {
	if t.optionsFor(ctx).Allow == nil {
		return nil
	}
	_, err := t.within(ctx, nil, func(r *run) error {
		var reply cdptarget.GetTargetInfoReply
		if err := r.link.Call(r.ctx, "Target.getTargetInfo", nil, &reply); err != nil {
			return err
		}
		return r.allow(reply.TargetInfo.URL)
	})
	return err
}

// Dismiss cancels a dialog that opened between calls, and keeps the page. It
// can accept one only if this Tab was attached when the dialog opened.
func (t *Tab) Dismiss(ctx context.Context, answer Answer) (Outcome, error) {
	var known *Dialog
	t.drain(t.link)
	t.locked(func() { known = t.dialog })
	if known != nil {
		if err := t.vetAddress(ctx); err != nil {
			return Outcome{}, err
		}
		return t.within(ctx, &answer, func(r *run) error {
			dialog := *known
			reply := dialog.reply(answer)
			r.locked(func() { r.outcome.Dialogs, r.dialog = []Dialog{dialog}, nil })
			if err := r.link.Call(r.ctx, "Page.handleJavaScriptDialog", reply, nil); err != nil {
				return err
			}
			if err := r.greeted(); err != nil {
				return err
			}
			return r.settle()
		})
	}
	outcome, err := t.within(ctx, nil, func(r *run) error {
		err := r.greeted()
		if err == nil && answer.Accept {
			return errors.New("no dialog is open, so none was accepted")
		}
		if err == nil {
			r.did("no dialog is open")
		}
		return err
	})
	if !errors.Is(err, ErrDialog) {
		return outcome, err
	}
	if answer.Accept {
		return outcome, errors.New("a dialog that opened before bp was attached to the tab can only be dismissed; do that, then repeat what raised it and accept it")
	}
	return t.within(ctx, &Answer{}, (*run).cancelUnknownDialog)
}

// cancelUnknownDialog starts a navigation, which closes any dialog, and aborts
// it before it leaves the browser. The page sees only its dialog being cancelled.
func (r *run) cancelUnknownDialog() error {
	const nowhere = "http://dismiss.bp.invalid/"
	paused := r.link.Listen("Fetch.requestPaused")
	defer paused.Close()
	if err := r.link.Call(r.ctx, "Fetch.enable", params{"patterns": []params{{"urlPattern": "*://dismiss.bp.invalid/*"}}}, nil); err != nil {
		return err
	}
	r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "Fetch.disable", nil) })
	navigation := r.link.Send(r.ctx, "Page.navigate", params{"url": nowhere})
	waiting, stop := context.WithCancel(r.ctx)
	defer stop()
	go func() {
		<-navigation.Done()
		stop()
	}()
	if event, err := paused.Next(waiting); err == nil {
		err = r.abortRequest(event)
		if err != nil {
			return err
		}
	}
	if err := navigation.Wait(nil); err != nil {
		return err
	}
	r.drain(r.link)
	r.locked(func() { r.arriving = "" })
	if err := r.greeted(); err != nil {
		if errors.Is(context.Cause(r.ctx), ErrDialog) {
			r.note("the dialog may belong to another tab of the same site; dismiss it there with --tab")
		}
		return err
	}
	r.did("dismissed the dialog")
	return nil
}

func (r *run) abortRequest(paused devtools.Event) error {
	var request struct {
		ID string `json:"requestId"`
	}
	if err := paused.Decode(&request); err != nil {
		return err
	}
	return r.link.Call(r.ctx, "Fetch.failRequest", params{"requestId": request.ID, "errorReason": "Aborted"}, nil)
}
