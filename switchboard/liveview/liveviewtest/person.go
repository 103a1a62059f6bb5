// Package liveviewtest plays a person who uses a live view in a real browser.
package liveviewtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	phone   bool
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
	return visit(t, own, link, false)
}

// OpenOnPhone is Open on a screen of 390x844, where the person taps instead of clicking.
func OpenOnPhone(t testing.TB, own *devtools.Endpoint, link string) *Person {
	t.Helper()
	p := visit(t, own, link, true)
	p.Sees("#screen", "")
	return p
}

func visit(t testing.TB, own *devtools.Endpoint, link string, phone bool) *Person {
	t.Helper()
	tab, err := own.OpenBackgroundTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	conn, err := own.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		_ = own.CloseTabs(context.WithoutCancel(t.Context()), tab) // or it would go on reconnecting
	})
	p := &Person{t: t, browser: own, tab: tab, conn: conn, phone: phone}
	p.Call("Emulation.setFocusEmulationEnabled", map[string]any{"enabled": true}, nil)
	p.Call("Page.enable", nil, nil)
	p.Call("Page.setInterceptFileChooserDialog", map[string]any{"enabled": true}, nil)
	if phone {
		p.Call("Emulation.setDeviceMetricsOverride", map[string]any{"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true}, nil)
		p.Call("Emulation.setTouchEmulationEnabled", map[string]any{"enabled": true}, nil)
	}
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
		const box = canvas.getBoundingClientRect(), scale = box.width / canvas.style.getPropertyValue("--width");
		return {X: box.x + %f * scale, Y: box.y + %f * scale};
	})(document.querySelector("#screen"))`, remote.X, remote.Y))
}

// ClickRemote clicks the picture of an element of the remote tab.
func (p *Person) ClickRemote(browser *devtools.Endpoint, tab, selector string) {
	p.t.Helper()
	p.ClickAt(p.Locate(browser, tab, selector))
}

// Locate waits until the picture has the remote page's final size, and says where it shows an element.
func (p *Person) Locate(browser *devtools.Endpoint, tab, selector string) Point {
	p.t.Helper()
	Middle(p.t, browser, tab, selector)
	browsertest.Eventually(p.t, "the picture to have the page's size", func() bool {
		size := browsertest.Eval[[2]int](p.t, browser, tab, `[innerWidth, innerHeight]`)
		return Eval[bool](p, fmt.Sprintf(`((canvas, room, size) => !canvas.hidden &&
			size === ["--width", "--height"].map(name => canvas.style.getPropertyValue(name)).join() &&
			(!document.body.matches(".fitted") || size === [room.width, room.height].map(Math.floor).join())
		)(document.querySelector("#screen"), document.querySelector("main").getBoundingClientRect(), "%d,%d")`, size[0], size[1]))
	})
	return p.OnScreen(Middle(p.t, browser, tab, selector))
}

// Eval runs a script in the view's own page.
func Eval[T any](p *Person, script string) T {
	p.t.Helper()
	return browsertest.Eval[T](p.t, p.browser, p.tab, script)
}

// Photograph saves the view's page for someone to judge, if BP_SCREENSHOTS names a folder.
func (p *Person) Photograph(name string) {
	p.t.Helper()
	if dir := os.Getenv("BP_SCREENSHOTS"); dir != "" {
		time.Sleep(500 * time.Millisecond) // for the last picture to arrive
		var shot struct{ Data []byte }
		p.Call("Page.captureScreenshot", nil, &shot)
		if err := os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o600); err != nil {
			p.t.Fatal(err)
		}
	}
}

// Attach chooses files in the chooser that the view's page has opened.
func (p *Person) Attach(paths ...string) {
	p.t.Helper()
	p.Sees("#dialog", "asks for a file")
	var input struct{ Result struct{ ObjectID string } }
	p.Call("Runtime.evaluate", map[string]any{"expression": `document.querySelector("#dialog-files")`}, &input)
	p.Call("DOM.setFileInputFiles", map[string]any{"objectId": input.Result.ObjectID, "files": paths}, nil)
}

// HasCopied waits until the person's clipboard holds the text.
func (p *Person) HasCopied(text string) {
	p.t.Helper()
	p.AllowClipboard()
	browsertest.Eventually(p.t, "the clipboard to hold "+text, func() bool { return Eval[string](p, `navigator.clipboard.readText()`) == text })
}

// AllowClipboard lets the view's page read the person's clipboard.
func (p *Person) AllowClipboard() {
	p.t.Helper()
	p.Call("Browser.setPermission", map[string]any{"permission": map[string]string{"name": "clipboard-read"}, "setting": "granted"}, nil)
}

// Swipe moves a finger over the screen without resting it first.
func (p *Person) Swipe(from, to Point) {
	p.t.Helper()
	p.touchDown(from)
	p.Touch("touchMove", to)
	p.Touch("touchEnd")
}

// touchDown does not wait for the reply, so that a busy machine does not make a long press of it.
func (p *Person) touchDown(at Point) {
	p.conn.Send(p.t.Context(), "Input.dispatchTouchEvent", map[string]any{"type": "touchStart", "touchPoints": []map[string]float64{{"x": at.X, "y": at.Y}}})
}

// Touch puts a finger on the screen ("touchStart"), moves it ("touchMove") or lifts it ("touchEnd").
func (p *Person) Touch(step string, at ...Point) {
	p.t.Helper()
	points := []map[string]float64{}
	for _, point := range at {
		points = append(points, map[string]float64{"x": point.X, "y": point.Y})
	}
	p.Call("Input.dispatchTouchEvent", map[string]any{"type": step, "touchPoints": points}, nil)
}

// Click clicks a control of the view's own page, once that is enabled.
func (p *Person) Click(selector string) {
	p.t.Helper()
	p.ClickAt(Middle(p.t, p.browser, p.tab, selector+":not(:disabled)"))
}

// ClickAt clicks a place in the view's own page.
func (p *Person) ClickAt(at Point) {
	p.t.Helper()
	if p.phone {
		p.touchDown(at)
		p.Touch("touchEnd")
		return
	}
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

// Paste puts text on the person's clipboard and presses Ctrl+V, or a phone's Paste button.
func (p *Person) Paste(text string) {
	p.t.Helper()
	p.Call("Runtime.evaluate", map[string]any{"expression": fmt.Sprintf(`navigator.clipboard.writeText(%q)`, text), "awaitPromise": true, "userGesture": true}, nil)
	if p.phone {
		p.AllowClipboard()
		p.Click("#paste")
		return
	}
	p.Press("v", Ctrl)
}

func keyCode(key string) (code int, shifted bool) {
	named := map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "Home": 36, "ArrowLeft": 37, "ArrowDown": 40, "Delete": 46, "F6": 117}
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
