package liveview

import (
	"context"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// inputTimeout is how long an event may hold up the next. A tab that is slower is busy or shows a dialog.
const inputTimeout = 500 * time.Millisecond

// inputEvent is an event in the terms of CDP's Input domain, as the page built it.
type inputEvent struct {
	Kind   string
	Params json.RawMessage
}

// inputDetails are the members of an inputEvent's Params that the view reads itself.
type inputDetails struct {
	Type, Key, Text string
	Modifiers       int
}

const shiftModifier = 8

// mayOpenList reports whether the input could open a list, a picker or a file chooser.
func (d inputDetails) mayOpenList() bool {
	return d.Type == "mousePressed" || d.isKeyDown(" ", "Enter", "F4", "ArrowDown", "ArrowUp")
}

func (d inputDetails) isKeyDown(keys ...string) bool {
	return (d.Type == "keyDown" || d.Type == "rawKeyDown") && slices.Contains(keys, d.Key)
}

// deliver passes an event on. Clicks, keys and text take different ways through
// the browser and could overtake each other, so each waits for the one before.
func (t *tab) deliver(from *viewer, sent inputEvent) {
	var details inputDetails
	if json.Unmarshal(sent.Params, &details) != nil {
		return
	}
	var method string
	switch sent.Kind {
	case "motion":
		t.send("Input.dispatchMouseEvent", sent.Params)
		return
	case "paste":
		t.notePerson(from)
		t.paste(details.Text)
		return
	case "button":
		method = "Input.dispatchMouseEvent"
	case "key":
		method = "Input.dispatchKeyEvent"
	case "text":
		method = "Input.insertText"
	case "composition":
		method = "Input.imeSetComposition"
	default:
		return
	}
	if details.Type != "keyUp" { // one may be left over from the viewer's own shortcuts
		t.notePerson(from)
	}
	if details.mayOpenList() {
		t.press(method, sent.Params)
		return
	}
	awaitInput(t.send(method, sent.Params).Done())
	if details.isKeyDown("Tab") {
		t.passFocusBack(from, details.Modifiers&shiftModifier != 0)
	}
}

func (t *tab) press(method string, params json.RawMessage) {
	over := t.announcePress()
	call, ended := t.send(method, params), make(chan struct{})
	go func() {
		defer close(ended)
		<-call.Done()
		over()
	}()
	awaitInput(ended)
}

func awaitInput(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(inputTimeout):
	}
}

// passFocusBack moves on to the view's own controls once Tab has left the page, as a browser does.
func (t *tab) passFocusBack(to *viewer, backward bool) {
	ctx, cancel := context.WithTimeout(t.view.ctx, announceTimeout)
	defer cancel()
	// On its way into or through another site's frame, the focus is nowhere for a moment. That frame has it by its first answer.
	for range 2 {
		if !t.focusIsNowhere(ctx) {
			return
		}
	}
	if backward {
		to.tell(event{TabbedOut: "backward"})
	} else {
		to.tell(event{TabbedOut: "forward"})
	}
}

// focusIsNowhere is false if a frame does not answer in time, since that one may have the focus.
func (t *tab) focusIsNowhere(ctx context.Context) bool {
	calls := t.sendToAll(ctx, "holdsFocus")
	for _, call := range calls {
		if isTrue(call) || ctx.Err() != nil {
			return false
		}
	}
	return len(calls) > 0
}

func isTrue(call *devtools.Pending) (value bool) {
	return scriptResult(call, &value) == nil && value
}
