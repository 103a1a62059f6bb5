package page

import "strings"

// forMac turns the editing shortcuts of other systems, such as Control+a, into those of macOS.
func (c chord) forMac() chord {
	switch {
	case c.modifiers == control && c.code == "KeyY":
		return chord{chordFor('z').key, meta | shift}
	case c.modifiers&^shift != control:
	case c.code == "KeyA" || c.code == "KeyC" || c.code == "KeyV" || c.code == "KeyX" || c.code == "KeyZ":
		c.modifiers ^= control | meta
	case c.code == "End":
		return chord{key{"ArrowDown", "ArrowDown", 40, ""}, c.modifiers ^ (control | meta)}
	case c.code == "Home":
		return chord{key{"ArrowUp", "ArrowUp", 38, ""}, c.modifiers ^ (control | meta)}
	}
	return c
}

// editingCommand names what macOS would make of a shortcut, since there the system
// and not the browser turns keys into editing. Those with Meta and a letter work on any system.
func (c chord) editingCommand(mac bool) string {
	if c.modifiers == meta|shift && c.code == "KeyZ" {
		return "redo"
	}
	if c.modifiers == meta && strings.HasPrefix(c.code, "Key") {
		return map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo"}[c.code]
	}
	if !mac {
		return ""
	}
	var command string
	switch c.modifiers &^ shift {
	case meta:
		command = map[string]string{
			"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine", "ArrowUp": "moveToBeginningOfDocument",
			"ArrowDown": "moveToEndOfDocument", "Backspace": "deleteToBeginningOfLine",
		}[c.code]
	case alt:
		command = map[string]string{
			"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight", "Backspace": "deleteWordBackward", "Delete": "deleteWordForward",
		}[c.code]
	}
	if c.modifiers&shift != 0 && strings.HasPrefix(command, "move") {
		return command + "AndModifySelection"
	}
	return command
}
