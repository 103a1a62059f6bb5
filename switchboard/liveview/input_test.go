package liveview_test

import (
	"testing"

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
