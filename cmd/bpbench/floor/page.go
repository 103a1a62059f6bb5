package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/gorilla/websocket"
)

type params map[string]any

type message struct {
	ID     int
	Method string
	Error  *struct{ Message string }
	Result struct {
		Data   []byte
		Result struct{ Value json.RawMessage }
	}
}

// tab makes calls on a tab's socket. After an error it does nothing.
type tab struct {
	socket *websocket.Conn
	lastID int
	err    error
}

func attach(address, id string) *tab {
	socket, _, err := (&websocket.Dialer{}).Dial("ws://"+address+"/devtools/page/"+id, nil) //nolint:bodyclose // the body is a buffer
	return &tab{socket: socket, err: err}
}

func (t *tab) send(method string, args params) {
	if t.lastID++; t.err == nil {
		t.err = t.socket.WriteJSON(params{"id": t.lastID, "method": method, "params": args})
	}
}

func (t *tab) await(wanted func(message) bool) (m message) {
	for t.err == nil && !wanted(m) {
		m = message{}
		if t.err = t.socket.ReadJSON(&m); m.Error != nil {
			t.err = fmt.Errorf("the browser refused a call: %s", m.Error.Message)
		}
	}
	return m
}

func (t *tab) awaitLoad() {
	t.await(func(m message) bool { return m.Method == "Page.loadEventFired" })
}

func (t *tab) call(method string, args params) message {
	t.send(method, args)
	return t.await(func(m message) bool { return m.ID == t.lastID })
}

func (t *tab) eval(script string) json.RawMessage {
	return t.call("Runtime.evaluate", params{"expression": script, "returnByValue": true}).Result.Result.Value
}

func (t *tab) click(selector string) {
	var at struct{ X, Y float64 }
	box := t.eval(fmt.Sprintf(`{ const b = document.querySelector(%q).getBoundingClientRect(); ({x: b.x + b.width / 2, y: b.y + b.height / 2}) }`, selector))
	t.err = cmp.Or(t.err, json.Unmarshal(box, &at))
	t.send("Input.dispatchMouseEvent", params{"type": "mousePressed", "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	t.call("Input.dispatchMouseEvent", params{"type": "mouseReleased", "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
}

// bareWalk lists visible text and controls, with simple names and no frames.
const bareWalk = `{
	const lines = [];
	(function walk(parent) {
		for (let node = parent.firstChild; node; node = node.nextSibling) {
			if (node.nodeType === 3) { const text = node.data.trim(); if (text) lines.push(text) }
			else if (node.nodeType !== 1 || !node.checkVisibility()) continue;
			else if (/^(a|button|input|select|textarea)$/.test(node.localName)) lines.push(node.localName + " " + node.textContent);
			else walk(node);
		}
	})(document.body);
	lines.join("\n")
}`

// inPage does a page's work in the tab whose id is the first argument.
func inPage(verb, address string, args []string) error {
	t := attach(address, args[0])
	switch verb {
	case "eval":
		fmt.Printf("%s\n", t.eval(args[1]))
	case "snapshot":
		fmt.Printf("%s\n", t.eval(bareWalk))
	case "fill":
		t.eval(fmt.Sprintf(`{ const field = document.querySelector(%q); field.focus(); field.select() }`, args[1]))
		t.call("Input.insertText", params{"text": args[2]})
	case "click":
		t.click(args[1])
	case "follow":
		t.send("Page.enable", nil)
		t.click(args[1])
		t.awaitLoad()
	case "open":
		t.send("Page.enable", nil)
		t.send("Page.navigate", params{"url": args[1]})
		t.awaitLoad()
	case "screenshot":
		if shot := t.call("Page.captureScreenshot", params{"optimizeForSpeed": true}); t.err == nil {
			return os.WriteFile(args[1], shot.Result.Data, 0o600)
		}
	default:
		return fmt.Errorf("unknown verb %q", verb)
	}
	return t.err
}
