package page

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"bp/internal/fault"
)

// key is a key of a US keyboard as a page sees it.
type key struct {
	name    string // KeyboardEvent.key
	code    string
	keyCode int
	text    string
}

// The bits of CDP's modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

// chord is a key with the modifiers that are held for it.
type chord struct {
	key
	modifiers int
}

var (
	enterKey  = key{"Enter", "Enter", 13, "\r"}
	deleteKey = key{"Delete", "Delete", 46, ""}
	// modifierKeys is in the order of the modifier bits.
	modifierKeys = [...]key{{"Alt", "AltLeft", 18, ""}, {"Control", "ControlLeft", 17, ""}, {"Meta", "MetaLeft", 91, ""}, {"Shift", "ShiftLeft", 16, ""}}
	namedKeys    = [...]key{
		{"Enter", "Enter", 13, "\r"}, {"Tab", "Tab", 9, ""}, {"Escape", "Escape", 27, ""}, {"Backspace", "Backspace", 8, ""},
		{"Delete", "Delete", 46, ""}, {"Insert", "Insert", 45, ""}, {" ", "Space", 32, " "}, {"ContextMenu", "ContextMenu", 93, ""},
		{"Home", "Home", 36, ""}, {"End", "End", 35, ""}, {"PageUp", "PageUp", 33, ""}, {"PageDown", "PageDown", 34, ""},
		{"ArrowLeft", "ArrowLeft", 37, ""}, {"ArrowUp", "ArrowUp", 38, ""}, {"ArrowRight", "ArrowRight", 39, ""}, {"ArrowDown", "ArrowDown", 40, ""},
	}
	// punctuation has each key's plain character, then its shifted one.
	punctuation = [...]key{
		{";:", "Semicolon", 186, ""}, {"=+", "Equal", 187, ""}, {",<", "Comma", 188, ""}, {"-_", "Minus", 189, ""},
		{".>", "Period", 190, ""}, {"/?", "Slash", 191, ""}, {"`~", "Backquote", 192, ""}, {"[{", "BracketLeft", 219, ""},
		{`\|`, "Backslash", 220, ""}, {"]}", "BracketRight", 221, ""}, {`'"`, "Quote", 222, ""},
	}
)

const shiftedDigits = ")!@#$%^&*("

// chordFor returns the keys that type a character.
func chordFor(character rune) chord {
	text := string(character)
	c := chord{key: key{name: text, text: text}}
	shifted := false
	switch upper, digit := unicode.ToUpper(character), strings.IndexRune(shiftedDigits, character); {
	case character == '\n':
		c.key = enterKey
	case character == ' ':
		c.code, c.keyCode = "Space", ' '
	case character < utf8.RuneSelf && unicode.IsLetter(character):
		c.code, c.keyCode, shifted = "Key"+string(upper), int(upper), upper == character
	case character >= '0' && character <= '9':
		c.code, c.keyCode = "Digit"+text, int(character)
	case digit >= 0:
		c.code, c.keyCode, shifted = "Digit"+strconv.Itoa(digit), '0'+digit, true
	}
	for _, mark := range punctuation {
		if i := strings.IndexRune(mark.name, character); i >= 0 {
			c.code, c.keyCode, shifted = mark.code, mark.keyCode, i == 1
		}
	}
	if shifted {
		c.modifiers = shift
	}
	return c
}

// parseChord reads a key such as Enter, a, F5 or Control+Shift+K, in any case.
func parseChord(text string) (chord, error) {
	unknown := fault.Usage.Errorf("%q is not a key; write one like Enter, Escape, ArrowDown, a or Control+a", text)
	unknown = fault.Advise(unknown, "%s is for text", fault.Run("type"))
	modifiers, name := 0, text
	for len(name) > 1 {
		held, rest, found := strings.Cut(name, "+")
		if !found {
			break
		}
		bit := modifierBit(held)
		if bit < 0 {
			return chord{}, unknown
		}
		modifiers, name = modifiers|1<<bit, rest
	}
	if character, size := utf8.DecodeRuneInString(name); size == len(name) && character != utf8.RuneError && unicode.IsPrint(character) {
		if modifiers&shift != 0 {
			character = shiftedForm(character)
		} else if modifiers != 0 {
			character = unicode.ToLower(character) // Control+A means no Shift
		}
		c := chordFor(character)
		c.modifiers |= modifiers
		return c, nil
	}
	if named, ok := keyNamed(name); ok {
		return chord{named, modifiers}, nil
	}
	return chord{}, unknown
}

// parseModifiers reads a list such as Control,Shift.
func parseModifiers(text string) (modifiers int, err error) {
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '+' || r == ' ' }) {
		bit := modifierBit(name)
		if bit < 0 {
			return 0, fault.Usage.Errorf("%q is not a modifier; use Alt, Control, Meta or Shift", name)
		}
		modifiers |= 1 << bit
	}
	return modifiers, nil
}

func shiftedForm(character rune) rune {
	if character >= '0' && character <= '9' {
		return rune(shiftedDigits[character-'0'])
	}
	for _, mark := range punctuation {
		if rune(mark.name[0]) == character {
			return rune(mark.name[1])
		}
	}
	return unicode.ToUpper(character)
}

func modifierBit(name string) int {
	switch strings.ToLower(name) {
	case "alt", "option":
		return 0
	case "control", "ctrl":
		return 1
	case "meta", "cmd", "command", "super":
		return 2
	case "shift":
		return 3
	}
	return -1
}

func keyNamed(name string) (key, bool) {
	if bit := modifierBit(name); bit >= 0 {
		return modifierKeys[bit], true
	}
	name = strings.ToLower(name)
	switch name {
	case "return":
		name = "enter"
	case "esc":
		name = "escape"
	case "del":
		name = "delete"
	case "up", "down", "left", "right":
		name = "arrow" + name
	}
	for _, named := range namedKeys {
		if strings.EqualFold(named.code, name) {
			return named, true
		}
	}
	for number := 1; number <= 12; number++ {
		if function := "F" + strconv.Itoa(number); strings.EqualFold(function, name) {
			return key{function, function, 111 + number, ""}, true
		}
	}
	return key{}, false
}
