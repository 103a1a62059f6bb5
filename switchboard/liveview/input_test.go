package liveview_test

import (
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

func (r rig) typing(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	var printable []rune
	for character := ' '; character <= '~'; character++ {
		printable = append(printable, character)
	}
	text := string(printable) + "éñüß😀"
	s.clickOn("#user")
	s.Type(text + "xy")
	s.Press("Backspace", 0)
	s.Press("ArrowLeft", 0)
	s.Press("Delete", 0)
	s.expect("user.value", text)

	for _, command := range []int{liveviewtest.Ctrl, liveviewtest.Meta} {
		s.Press("a", command)
		s.expect("user.selectionEnd - user.selectionStart === user.value.length", "true")
		s.Type("ada")
		s.expect("user.value", "ada")
	}
	s.Press("Tab", 0)
	const password = `p.a'ss"w\o%r&d(!) <é>`
	s.Paste(password)
	s.Type(".")
	s.Press("Enter", 0)
	s.expect("result.value", "ada "+password+".")
}

func (r rig) composing(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#user")
	for _, sofar := range []string{"に", "にほ"} {
		s.Call("Input.imeSetComposition", map[string]any{"text": sofar, "selectionStart": 1, "selectionEnd": 1}, nil)
		s.expect("user.value", sofar)
	}
	s.Call("Input.insertText", map[string]any{"text": "日本"}, nil)
	s.Call("Input.imeSetComposition", map[string]any{"text": "ご", "selectionStart": 1, "selectionEnd": 1}, nil)
	s.Call("Input.imeSetComposition", map[string]any{"text": "", "selectionStart": 0, "selectionEnd": 0}, nil)
	s.Call("Input.insertText", map[string]any{"text": "👩‍👩‍👧"}, nil) // as an emoji picker does
	s.Press("@", liveviewtest.Ctrl|liveviewtest.Alt)                 // AltGr on Windows
	s.WaitFor(`document.querySelector("#keys").value === ""`)
	s.expect(`[...user.value].map(c => c.codePointAt().toString(16))`, "65e5,672c,1f469,200d,1f469,200d,1f467,40")
}

func (r rig) wheel(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#user")
	at := s.OnScreen(liveviewtest.Point{X: 20, Y: 20})
	s.Call("Input.dispatchMouseEvent", map[string]any{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": 120}, nil)
	s.expect("scrollY", "120")
}

func (r rig) keyboardAlone(t *testing.T) {
	s := r.open(t, r.site+"/popup.html")
	focused := func(id string) {
		t.Helper()
		s.WaitFor(`document.activeElement.id === "` + id + `"`)
	}
	s.Press("Tab", 0)
	s.Type("42")
	s.expect("code.value", "42")
	s.Press("F6", 0)
	focused("address")
	s.Press("F6", 0)
	focused("keys")
	s.Press("l", liveviewtest.Ctrl)
	focused("address")
	s.Press("Escape", 0)

	s.Press("Tab", 0) // from the page's last control
	focused("address")
	s.Press("Tab", 0)
	focused("done")
	s.Press("Enter", 0)
	s.waitForEnd()
}

func (r rig) phone(t *testing.T) {
	tab := r.agentsTab(t, r.site+"/form.html")
	const size = `String([innerWidth, innerHeight, devicePixelRatio])`
	before := browsertest.Eval[string](t, r.remote.Endpoint, tab, size)
	view := r.handOver(t, liveview.Task{Tab: tab, Message: "Choose the region"})
	s := session{Person: liveviewtest.OpenOnPhone(t, r.own.Endpoint, view.URL()), t: t, remote: r.remote, tab: tab, view: view}
	s.expect("innerWidth", "390")

	s.clickOn("#region")
	s.Sees("#list", "Norway")
	s.WaitFor(`[...document.querySelectorAll("button, [role=option], #address")].every(e => !e.checkVisibility() || e.offsetHeight >= 44 && e.getBoundingClientRect().right <= 390)`)
	s.Photograph("phone-list")
	s.Click("#list :last-child")
	s.expect("result.value", "no")

	s.WaitFor(`list.hidden && keys.inputMode === "none"`)
	s.clickOn("#password")
	s.WaitFor(`keys.type === "password" && keys.inputMode === "text"`)
	s.clickOn("#user")
	s.WaitFor(`keys.type === "text"`)
	for _, edit := range []string{`"insertText", data: "a"`, `"insertText", data: "bc"`, `"deleteContentBackward"`, `"insertLineBreak"`} { // as Android sends them
		s.Call("Input.dispatchKeyEvent", map[string]any{"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229}, nil)
		liveviewtest.Eval[any](s.Person, `keys.dispatchEvent(new InputEvent("beforeinput", {cancelable: true, inputType: `+edit+`}))`)
	}
	s.expect("result.value", "ab ")

	from := s.OnScreen(liveviewtest.Point{X: 5, Y: 500})
	s.Swipe(from, liveviewtest.Point{X: from.X, Y: from.Y - 200})
	s.expect("scrollY", "200")

	browsertest.Eval[any](t, r.remote.Endpoint, tab, `void (location = "/tools.html")`)
	slider := s.Locate(r.remote.Endpoint, tab, "#slider")
	s.Touch("touchStart", slider)
	s.expect("slider.value > 0", "true") // a finger that rests presses the button
	s.Touch("touchMove", liveviewtest.Point{X: slider.X + 60, Y: slider.Y})
	s.Touch("touchEnd")
	s.expect("slider.value", "100")
	s.clickOn("#boxes input")
	s.Paste("654321")
	s.expect("code()", "654321")
	s.Photograph("phone-code")

	view.Close()
	s.expect(size, before)
}
