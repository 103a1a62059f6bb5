package page

import (
	"errors"

	"bp/devtools"
)

// Press presses a key, such as Enter or Control+a, where the focus is.
type Press struct {
	Key    string
	Target string // to focus first, if not empty
}

func (a Press) perform(r *run) error {
	keys, err := parseChord(a.Key)
	if err != nil {
		return err
	}
	if a.Target != "" {
		if _, err := r.find(a.Target, "focus", nil, nil); err != nil {
			return err
		}
	}
	if err := r.pressKey(keys); err != nil {
		return err
	}
	if keys.text != "" && len(keys.name) == len(keys.text) && keys.modifiers&^shift == 0 {
		a.Key = "a character" // it may be part of a password
	}
	r.did("pressed %s in %s", a.Key, r.focused)
	return nil
}

// pressKey follows the focus into its frame, presses, and lets the page react.
func (r *run) pressKey(keys chord) error {
	var watch struct {
		found
		Guard int `json:"guard"`
	}
	var f *frame
	err := r.persist(func() (err error) {
		for f, err = r.top(); err == nil; f, err = f.child(*watch.Slot) {
			watch.found = found{}
			if err := f.call(&watch, "watchKeys"); err != nil || watch.Slot == nil {
				return errors.Join(err, watch.err())
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	s := &shot{found: found{frame: f}, guards: []*guard{f.keepGuard(watch.Guard)}}
	if watch.Hidden && !r.awake {
		if err := r.wake(); err != nil {
			return err
		}
	}
	r.focused, r.acted, r.sent = watch.Label, f, true
	if err := r.sendKeys(keys); err != nil {
		return err
	}
	_, err = s.release()
	return unlessGone(err)
}

func (r *run) sendKeys(keys chord) error {
	var last *devtools.Pending
	held := 0
	send := func(kind string, k key) {
		event := params{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.keyCode, "modifiers": held}
		if kind == "keyDown" && held&^shift == 0 {
			event["text"] = k.text
		}
		if command := editingCommand(k, held); kind == "keyDown" && command != "" {
			event["commands"] = []string{command}
		}
		last = r.link.Send(r.ctx, "Input.dispatchKeyEvent", event)
	}
	for bit, modifier := range modifierKeys {
		if keys.modifiers&(1<<bit) != 0 {
			held |= 1 << bit
			send("keyDown", modifier)
		}
	}
	send("keyDown", keys.key)
	send("keyUp", keys.key)
	for bit, modifier := range modifierKeys {
		if held&(1<<bit) != 0 {
			held &^= 1 << bit
			send("keyUp", modifier)
		}
	}
	return last.Wait(nil)
}

// editingCommand names what macOS would make of a shortcut, since there the
// system and not the browser turns keys into editing.
func editingCommand(k key, modifiers int) string {
	if modifiers == meta|shift && k.code == "KeyZ" {
		return "redo"
	}
	if modifiers != meta {
		return ""
	}
	return map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo"}[k.code]
}
