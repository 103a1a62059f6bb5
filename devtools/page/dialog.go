package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	cdptarget "github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/devtools/dialogs"
	"bp/internal/fault"
)

const (
	leavePage = "leave-page"
	// maxDialogs bounds the report of a page that raises dialogs in a loop.
	maxDialogs = 10
)

// Dialog is an alert, confirm, prompt or leave-page dialog, and what became of it.
type Dialog struct {
	Kind     string `json:"kind"`
	Message  string `json:"message"`
	Accepted bool   `json:"accepted"`
	open     dialogs.Dialog
}

func readDialog(l *link, event devtools.Event) *Dialog {
	open, _ := dialogs.Read(l.Conn, event) // one that cannot be read can still be answered
	if open.AsksToLeave() {
		return &Dialog{Kind: leavePage, Message: open.Message, open: open}
	}
	return &Dialog{Kind: string(open.Type), Message: open.Message, open: open}
}

// String names the dialog and quotes its text.
func (d Dialog) String() string {
	if d.Message == "" {
		return d.Kind + " dialog"
	}
	return d.Kind + " " + quote(d.Message)
}

func (d *Dialog) answer(ctx context.Context, answer Answer) *devtools.Pending {
	d.Accepted = answer.Accept || d.Kind == "alert"
	return d.open.Answer(ctx, d.Accepted, answer.Text)
}

// answerDialog deals with the dialog that has just opened. The mutex is held.
func (r *run) answerDialog() {
	if r.answer == nil {
		r.abort(r.blocker())
		return
	}
	dialog := *r.dialog
	r.dialog = nil
	dialog.answer(r.ctx, *r.answer)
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
	err := fmt.Errorf("the page raised a %s, which was dismissed", r.outcome.Dialogs[i])
	return fault.Advise(err, "to accept it, repeat the command with %s", fault.Retry("accept", ""))
}

// OpenDialog returns the dialog that blocks the tab, or nil. One that is older than the attachment has the kind "unknown".
func (t *Tab) OpenDialog(ctx context.Context) (open *Dialog, err error) {
	_, err = t.within(ctx, nil, (*run).greeted)
	if !errors.Is(err, ErrDialog) {
		return nil, err
	}
	if _, err := t.within(ctx, nil, (*run).vetBlockedPage); err != nil {
		return nil, err
	}
	t.locked(func() { open = new(*cmp.Or(t.dialog, &Dialog{Kind: "unknown"})) })
	return open, nil
}

// vetBlockedPage applies Allow to a tab whose page cannot answer.
func (r *run) vetBlockedPage() error {
	if r.options.Allow == nil {
		return nil
	}
	var reply cdptarget.GetTargetInfoReply
	if err := r.link.Call(r.ctx, "Target.getTargetInfo", nil, &reply); err != nil {
		return err
	}
	return r.allow(reply.TargetInfo.URL)
}

// Dismiss answers a dialog that opened between calls, and keeps the page. It can
// accept one only if this Tab was attached when the dialog opened. The answer is for that
// dialog alone: one that the page raises next stays open, since the caller has not seen it.
func (t *Tab) Dismiss(ctx context.Context, answer Answer) (Outcome, error) {
	open, err := t.OpenDialog(ctx)
	switch {
	case err != nil:
		return Outcome{}, err
	case open == nil && answer.Accept:
		return Outcome{}, errors.New("no dialog is open, so none was accepted")
	case open == nil:
		return Outcome{Did: "no dialog is open"}, nil
	case open.Kind == "unknown" && answer.Accept:
		return Outcome{}, errors.New("a dialog that opened before bp was attached to the tab can only be dismissed; do that, then repeat what raised it and accept it")
	case open.Kind == "unknown":
		return t.within(ctx, &Answer{}, (*run).cancelUnknownDialog)
	}
	var answered bool
	outcome, err := t.within(ctx, nil, func(r *run) error {
		r.locked(func() { r.dialog = nil })
		if err := open.answer(context.WithoutCancel(r.ctx), answer).Wait(nil); err != nil {
			return err
		}
		answered = true
		r.locked(func() { r.outcome.Dialogs = []Dialog{*open} })
		if err := r.greeted(); err != nil {
			return err
		}
		return r.settle()
	})
	if answered && errors.Is(err, ErrDialog) {
		outcome.Notes, outcome.Advice = append(outcome.Notes, "then "+err.Error()), append(outcome.Advice, fault.AdviceOf(err)...)
		return outcome, nil
	}
	return outcome, err
}
