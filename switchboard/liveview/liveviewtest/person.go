// Package liveviewtest plays a person who uses a live view in a real browser.
package liveviewtest

import (
	"fmt"
	"strings"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
)

// Modifier keys, as CDP numbers them.
const (
	Alt   = 1
	Ctrl  = 2
	Meta  = 4
	Shift = 8
)

// Person has the view open in a window of their own browser, and reaches the
// remote tab only by mouse and keyboard.
type Person struct {
	t       testing.TB
	browser *devtools.Endpoint
	tab     string
	conn    *devtools.Conn
}

// Open opens a view's link in the person's browser and waits for the first picture.
func Open(t testing.TB, own *devtools.Endpoint, link string) *Person {
	t.Helper()
	p := Visit(t, own, link)
	p.Sees("#screen", "")
	return p
}

// Visit is Open without the wait.
func Visit(t testing.TB, own *devtools.Endpoint, link string) *Person {
	t.Helper()
	tab, err := own.OpenBackgroundTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	conn, err := own.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	p := &Person{t: t, browser: own, tab: tab, conn: conn}
	p.Call("Emulation.setFocusEmulationEnabled", map[string]any{"enabled": true}, nil)
	p.Call("Page.navigate", map[string]any{"url": link}, nil)
	return p
}

// Call runs a CDP method in the person's own tab.
func (p *Person) Call(method string, params, result any) {
	p.t.Helper()
	if err := p.conn.Call(p.t.Context(), method, params, result); err != nil {
		p.t.Fatal(err)
	}
}

// WaitFor waits until a script is true in the view's own page.
func (p *Person) WaitFor(script string) {
	p.t.Helper()
	WaitFor(p.t, p.browser, p.tab, script)
}

// WaitFor waits until a script is true in a tab, through any navigations.
func WaitFor(t testing.TB, browser *devtools.Endpoint, tab, script string) {
	t.Helper()
	conn, err := browser.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	browsertest.Eventually(t, script, func() bool {
		var reply struct{ Result struct{ Value any } }
		err := conn.Call(t.Context(), "Runtime.evaluate", map[string]any{"expression": "Boolean(" + script + ")"}, &reply)
		return err == nil && reply.Result.Value == true
	})
}

// Sees waits until a part of the view's page is visible and holds the text.
func (p *Person) Sees(selector, text string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf(`(e => e?.checkVisibility() && (e.value || e.textContent).includes(%q))(document.querySelector(%q))`, text, selector))
}

// Point is a place in a page, in CSS pixels.
type Point struct{ X, Y float64 }

// Middle waits for an element of a tab to be drawn and returns its middle.
func Middle(t testing.TB, browser *devtools.Endpoint, tab, selector string) Point {
	t.Helper()
	WaitFor(t, browser, tab, fmt.Sprintf(`document.readyState === "complete" && document.querySelector(%q)?.checkVisibility()`, selector))
	return browsertest.Eval[Point](t, browser, tab, fmt.Sprintf(`new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn))).then(() => {
		const box = document.querySelector(%q).getBoundingClientRect();
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2};
	})`, selector))
}

// OnScreen says where the view shows a place in the remote page.
func (p *Person) OnScreen(remote Point) Point {
	p.t.Helper()
	return browsertest.Eval[Point](p.t, p.browser, p.tab, fmt.Sprintf(`(canvas => {
		const box = canvas.getBoundingClientRect(), scale = box.width / canvas.width;
		return {X: box.x + %f * scale, Y: box.y + %f * scale};
	})(document.querySelector("#screen"))`, remote.X, remote.Y))
}

// ClickRemote clicks the picture of an element of the remote tab.
func (p *Person) ClickRemote(browser *devtools.Endpoint, tab, selector string) {
	p.t.Helper()
	middle := Middle(p.t, browser, tab, selector)
	size := browsertest.Eval[[2]int](p.t, browser, tab, `[innerWidth, innerHeight]`)
	p.WaitFor(fmt.Sprintf(`(canvas => canvas.width === %d && canvas.height === %d)(document.querySelector("#screen"))`, size[0], size[1]))
	p.ClickAt(p.OnScreen(middle))
}

// Click clicks a control of the view's own page, once that is enabled.
func (p *Person) Click(selector string) {
	p.t.Helper()
	p.ClickAt(Middle(p.t, p.browser, p.tab, selector+":not(:disabled)"))
}

// ClickAt clicks a place in the view's own page.
func (p *Person) ClickAt(at Point) {
	p.t.Helper()
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		p.Call("Input.dispatchMouseEvent", map[string]any{"type": step, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
	}
}

// Type presses a key for each character, as on a US keyboard.
func (p *Person) Type(text string) {
	p.t.Helper()
	for _, character := range text {
		p.Press(string(character), 0)
	}
}

// Press presses and releases a key, named as in KeyboardEvent.key.
func (p *Person) Press(key string, modifiers int) {
	p.t.Helper()
	code, shifted := keyCode(key)
	if shifted {
		modifiers |= Shift
	}
	event := map[string]any{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers}
	if key == "Enter" {
		event["text"] = "\r"
	} else if len([]rune(key)) == 1 && modifiers&(Ctrl|Meta) == 0 {
		event["text"] = key
	}
	p.Call("Input.dispatchKeyEvent", event, nil)
	event["type"] = "keyUp"
	delete(event, "text")
	p.Call("Input.dispatchKeyEvent", event, nil)
}

// Paste puts text on the person's clipboard and presses Ctrl+V.
func (p *Person) Paste(text string) {
	p.t.Helper()
	p.Call("Runtime.evaluate", map[string]any{"expression": fmt.Sprintf(`navigator.clipboard.writeText(%q)`, text), "awaitPromise": true, "userGesture": true}, nil)
	p.Press("v", Ctrl)
}

func keyCode(key string) (code int, shifted bool) {
	named := map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "Home": 36, "ArrowLeft": 37, "ArrowDown": 40, "Delete": 46}
	if code, found := named[key]; found {
		return code, false
	}
	for row, keys := range []string{"0123456789abcdefghijklmnopqrstuvwxyz;=,-./`[\\]'", `)!@#$%^&*(ABCDEFGHIJKLMNOPQRSTUVWXYZ:+<_>?~{|}"`} {
		switch i := strings.Index(keys, key); {
		case i < 0:
		case i < 10:
			return '0' + i, row == 1
		case i < 36:
			return 'A' + i - 10, row == 1
		case i < 43:
			return 186 + i - 36, row == 1
		default:
			return 219 + i - 43, row == 1
		}
	}
	return 0, false
}
