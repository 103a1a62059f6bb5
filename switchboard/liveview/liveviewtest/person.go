// Package liveviewtest plays a person who uses a live view in a real browser.
package liveviewtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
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
