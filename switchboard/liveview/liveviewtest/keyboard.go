package liveviewtest

import "strings"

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
