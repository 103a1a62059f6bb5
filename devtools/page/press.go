package page

import (
	"errors"

	"github.com/mafredri/cdp/protocol/input"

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
	focus, err := r.pressKey(keys)
	if err != nil {
		return err
	}
	if keys.text != "" && len(keys.name) == len(keys.text) && keys.modifiers&^shift == 0 {
		a.Key = "a character" // it may be part of a password
	}
	r.did("pressed %s in %s", a.Key, focus.Label)
	return nil
}

// keyboardFocus is the element that keys go to, under a guard.
type keyboardFocus struct {
	aimedPoint
	typing int // the script's handle for checkTyped
}

// watchFocus follows the focus into its frame, and readies that for keys.
func (r *run) watchFocus(forText bool) (*keyboardFocus, error) {
	var watch struct {
		found
		Guard  int  `json:"guard"`
		Typing int  `json:"typing"`
		Mac    bool `json:"mac"`
	}
	var f *frame
	err := r.persist(func() (err error) {
		for f, err = r.top(); err == nil; f, err = f.child(*watch.Slot) {
			watch.found = found{}
			if err := f.call(&watch, "watchKeys", forText); err != nil || watch.Slot == nil {
				return errors.Join(err, watch.err())
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	watch.frame = f
	focus := &keyboardFocus{aimedPoint: aimedPoint{found: watch.found, guards: []*guard{f.keepGuard(watch.Guard)}}, typing: watch.Typing}
	if watch.Hidden && !r.awake {
		if err := r.wake(); err != nil {
			return nil, err
		}
	}
	r.mac, r.acted, r.sent = watch.Mac, f, true
	return focus, nil
}

// pressKey presses where the focus is, and lets the page react.
func (r *run) pressKey(keys chord) (*keyboardFocus, error) {
	focus, err := r.watchFocus(false)
	if err != nil {
		return nil, err
	}
	if err := r.sendKeys(keys).Wait(nil); err != nil {
		return nil, err
	}
	_, err = focus.release()
	return focus, unlessGone(err)
}

// sendKeys sends the events of a chord, and returns the last.
func (r *run) sendKeys(keys chord) (last *devtools.Pending) {
	if r.mac {
		keys = keys.forMac()
	}
	r.holdModifiers(keys.modifiers)
	down := keyEvent("keyDown", keys.key, keys.modifiers)
	if keys.modifiers&^shift == 0 {
		down.SetText(keys.text)
	}
	if command := keys.editingCommand(r.mac); command != "" {
		down.Commands = []string{command}
	}
	r.link.Send(r.ctx, "Input.dispatchKeyEvent", down)
	last = r.link.Send(r.ctx, "Input.dispatchKeyEvent", keyEvent("keyUp", keys.key, keys.modifiers))
	if released := r.releaseModifiers(); released != nil {
		return released
	}
	return last
}

func keyEvent(kind string, k key, modifiers int) *input.DispatchKeyEventArgs {
	return input.NewDispatchKeyEventArgs(kind).SetKey(k.name).SetCode(k.code).SetWindowsVirtualKeyCode(k.keyCode).SetModifiers(modifiers)
}

// holdModifiers presses modifier keys, which mouse events carry until releaseModifiers.
func (r *run) holdModifiers(modifiers int) {
	for bit, modifier := range modifierKeys {
		if modifiers&(1<<bit) != 0 {
			r.modifiers |= 1 << bit
			r.link.Send(r.ctx, "Input.dispatchKeyEvent", keyEvent("keyDown", modifier, r.modifiers))
		}
	}
}

// releaseModifiers returns its last event, or nil if no key was held.
func (r *run) releaseModifiers() (last *devtools.Pending) {
	for bit, modifier := range modifierKeys {
		if r.modifiers&(1<<bit) != 0 {
			r.modifiers &^= 1 << bit
			last = r.link.Send(r.ctx, "Input.dispatchKeyEvent", keyEvent("keyUp", modifier, r.modifiers))
		}
	}
	return last
}

// typeKeys types a text key by key.
func (r *run) typeKeys(text string) error {
	for _, character := range text {
		var err error
		if character == '\t' { // the key would leave the field
			err = r.insertText("\t")
		} else {
			err = r.sendKeys(chordFor(character)).Wait(nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) insertText(text string) error {
	return r.link.Call(r.ctx, "Input.insertText", input.NewInsertTextArgs(text), nil)
}
