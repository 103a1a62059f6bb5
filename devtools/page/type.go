package page

import (
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/mafredri/cdp/protocol/runtime"

	"bp/internal/fault"
)

// Type types a text key by key where the focus is, and keeps what is there.
type Type struct {
	Text   string
	Target string // to focus first, if not empty
}

func (a Type) perform(r *run) error {
	return r.enterText(a.Text, a.Target, "typed", func(_ *frame, text string) error { return r.typeKeys(text) })
}

// Paste pastes a text where the focus is, with a paste event, and keeps what is there.
type Paste struct {
	Text   string
	Target string // to focus first, if not empty
}

func (a Paste) perform(r *run) error { return r.enterText(a.Text, a.Target, "pasted", r.paste) }

func (r *run) enterText(text, in, verb string, send func(f *frame, text string) error) error {
	text, err := checkText(text)
	if err != nil {
		return err
	}
	if text == "" {
		return fault.Usage.Errorf("the text is empty")
	}
	var caret struct {
		ToEnd bool `json:"toEnd"`
	}
	if in != "" {
		if _, err := r.find(in, "focusForTyping", nil, &caret); err != nil {
			return err
		}
	}
	focus, err := r.watchFocus(true)
	if err != nil {
		return err
	}
	if caret.ToEnd {
		end, _ := keyNamed("End")
		r.sendKeys(chord{end, control})
	}
	if err := send(focus.frame, text); err != nil {
		return err
	}
	var problem string
	if _, err = focus.release(); err == nil {
		err = focus.frame.call(&problem, "checkTyped", focus.typing, text)
	}
	if err := unlessGone(err); err != nil {
		return err
	}
	if problem != "" {
		err := fmt.Errorf("the text did not land in %s: %s", focus.Label, problem)
		if in == "" {
			return fault.Advise(err, "name the field with %s", fault.Retry("in", "TARGET"))
		}
		return err
	}
	r.locked(func() { r.outcome.OpenText = !focus.Secret })
	r.did("%s %d characters in %s", verb, utf8.RuneCountInString(text), focus.Label)
	return nil
}

// clipboardTurn keeps one paste from getting the text of another.
var clipboardTurn sync.Mutex

// paste uses the clipboard only where no person shares it. Elsewhere the page gets the
// same event from bp's script, and the text is put in unless the page does that itself.
func (r *run) paste(f *frame, text string) error {
	if r.options.OwnClipboard {
		clipboardTurn.Lock()
		defer clipboardTurn.Unlock()
		var copied bool
		copyText := runtime.NewEvaluateArgs(callText("copyText", []any{text})).
			SetContextID(runtime.ExecutionContextID(f.context)).SetUserGesture(true).SetReturnByValue(true)
		if err := f.decode(f.link.Send(f.ctx, "Runtime.evaluate", copyText), &copied); err != nil {
			return err
		}
		if copied {
			return r.sendKeys(chord{chordFor('v').key, control}).Wait(nil)
		}
	}
	var handled bool
	if err := f.call(&handled, "pasteAtFocus", text); err != nil || handled {
		return unlessGone(err)
	}
	return r.insertText(text)
}
