package liveview

import (
	"time"

	"github.com/segmentio/encoding/json"
)

// inputPatience is how long an event may hold up the next. A tab that is slower is busy or shows a dialog.
const inputPatience = 500 * time.Millisecond

// input is an event in the terms of CDP's Input domain, as the page built it.
type input struct {
	Kind   string
	Params json.RawMessage
}

// deliver passes an event on. Clicks, keys and text take different ways through
// the browser and could overtake each other, so each waits for the one before.
func (t *tab) deliver(event input) {
	var method string
	switch event.Kind {
	case "motion":
		t.send("Input.dispatchMouseEvent", event.Params)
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
	select {
	case <-t.send(method, event.Params).Done():
	case <-time.After(inputPatience):
	}
}
