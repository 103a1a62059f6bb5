package page

import (
	"errors"

	"bp/devtools"
)

// step is one input that the script wants for a widget. See script/steps.js.
type step struct {
	refusal
	Done   bool   `json:"done"`
	Mac    bool   `json:"mac"`
	Key    string `json:"key"`
	Times  int    `json:"times"`
	Type   string `json:"type"`
	Insert string `json:"insert"`
	Click  int    `json:"click"`
	Wheel  int    `json:"wheel"`
	By     point  `json:"by"`
}

// takeSteps sends the inputs that the script asks for, until it has set the widget.
func (r *run) takeSteps(f *frame, filling int) error {
	for {
		var next step
		if err := f.call(&next, "nextStep", filling); err != nil || next.Done {
			return unlessGone(err)
		}
		r.mac = next.Mac
		if err := r.takeStep(f, next); err != nil {
			return err
		}
	}
}

func (r *run) takeStep(f *frame, s step) error {
	switch {
	case s.Refusal != "":
		return errors.New(s.Refusal)
	case s.Click != 0:
		return r.clickAsStep(target{Handle: s.Click, in: f})
	case s.Wheel != 0:
		_, err := r.turnWheel(target{Handle: s.Wheel, in: f}, func(point) point { return s.By })
		return err
	case s.Type != "":
		return r.typeKeys(s.Type)
	case s.Insert != "":
		return r.insertText(s.Insert)
	}
	keys, err := parseChord(s.Key)
	if err != nil {
		return err
	}
	var last *devtools.Pending
	for range max(s.Times, 1) {
		last = r.sendKeys(keys)
	}
	return last.Wait(nil)
}

// clickAsStep clicks without a report of its own.
func (r *run) clickAsStep(what target) error {
	var notes []string
	r.locked(func() { notes = r.outcome.Notes })
	err := r.click(mouseTarget{target: what}, Click{})
	r.locked(func() { r.outcome.Did, r.outcome.Notes = "", notes })
	return err
}
