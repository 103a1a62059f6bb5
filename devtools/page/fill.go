package page

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"bp/internal/fault"
)

const (
	// MaxValueBytes is the longest value that Fill takes.
	MaxValueBytes = 8 << 20
	// landingLimit is how long a page may take to show a value that it is processing.
	landingLimit = 500 * time.Millisecond
)

// Fill sets a control to a value, and confirms that the control holds it. A
// select takes an option's label or value, and a checkbox true or false.
type Fill struct {
	Target string
	Value  string
	Submit bool // press Enter afterwards
	Keys   bool // type key by key, for pages that watch the keys
}

// filling is how the script has begun a Fill.
type filling struct {
	Input  string `json:"input"` // what is left for real input to do
	Handle int    `json:"filling"`
}

func (a Fill) perform(r *run) error {
	what, err := parseTarget(a.Target)
	switch {
	case err != nil:
		return err
	case len(a.Value) > MaxValueBytes:
		return fault.Usage.Errorf("the value is over the limit of %d MB", MaxValueBytes>>20)
	case !utf8.ValidString(a.Value):
		return fault.Usage.Errorf("the value is not UTF-8 text; convert it first, as with iconv")
	}
	// Fields hold every kind of line break as "\n".
	a.Value = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(a.Value)
	var field found
	var begun filling
	err = r.persist(func() (err error) {
		field, err = a.begin(r, what, &begun)
		return err
	})
	if err == nil {
		err = a.input(r, field, begun)
	}
	if err == nil {
		err = r.confirmFill(field, begun)
	}
	if err != nil {
		return err
	}
	r.did("filled %s", field.Label)
	if !a.Submit {
		return nil
	}
	if _, err := r.act(field.target(), "focusField", nil, nil); err != nil {
		return fmt.Errorf("the page changed before Enter was pressed: %w", err)
	}
	if err := r.pressKey(chord{key: enterKey}); err != nil {
		return err
	}
	r.did("filled %s and pressed Enter", field.Label)
	return nil
}

func (a Fill) begin(r *run, what target, begun *filling) (found, error) {
	how := params{"value": a.Value, "keys": a.Keys}
	field, err := r.act(what, "beginFill", how, begun)
	if err != nil || begun.Input != "frame" {
		return field, err
	}
	// Only the documents around a frame know whether something covers it.
	if _, err := r.reach(target{Handle: begun.Handle, in: field.frame}, &aiming{Kind: "none", Recentre: true}, false); err != nil {
		return field, err
	}
	how["framed"] = true
	return r.act(field.target(), "beginFill", how, begun)
}

func (a Fill) input(r *run, field found, begun filling) error {
	r.acted, r.sent = field.frame, true
	switch {
	case begun.Input == "click":
		err := r.click(field.target(), Click{})
		r.did("")
		return err
	case begun.Input != "text":
		return nil
	case a.Value == "":
		return r.sendKeys(chord{key: deleteKey})
	case !a.Keys:
		return r.link.Call(r.ctx, "Input.insertText", params{"text": a.Value}, nil)
	}
	for _, character := range a.Value {
		var err error
		if character == '\t' { // the key would leave the field
			err = r.link.Call(r.ctx, "Input.insertText", params{"text": "\t"}, nil)
		} else {
			err = r.sendKeys(chordFor(character))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) confirmFill(field found, begun filling) error {
	for giveUp := time.Now().Add(landingLimit); ; {
		var problem string
		err := cmp.Or(field.refreshInternals(), field.frame.call(&problem, "checkFill", begun.Handle))
		switch {
		case errors.Is(err, errGone):
			r.note("the page left at once, so the value could not be read back")
			return nil
		case err != nil || problem == "":
			return err
		case time.Now().After(giveUp):
			return fmt.Errorf("the value did not land in %s: %s; if the page reformats or watches keys, try that form, or --keys", field.Label, problem)
		}
		if err := r.pause(25 * time.Millisecond); err != nil {
			return err
		}
	}
}
