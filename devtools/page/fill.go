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
	// MaxValueBytes is the longest text that Fill, Type and Paste take.
	MaxValueBytes = 8 << 20
	// landingLimit is how long a page may take to show a value that it is processing.
	landingLimit = 500 * time.Millisecond
)

// Fill sets a control to a value, and confirms that the control holds it. A list
// takes an option's label, a checkbox true or false, and a slider a number.
type Fill struct {
	Target     string
	Value      string
	Submit     bool // press Enter afterwards
	Keys       bool // type key by key, for pages that watch the keys
	OnlyToggle bool // refuse anything but a checkbox, radio button or switch
}

// filling is how the script has begun a Fill.
type filling struct {
	Input  string `json:"input"` // what is left for real input to do
	Handle int    `json:"filling"`
}

// landing is the script's reading of a control that was filled.
type landing struct {
	Problem   string `json:"problem"`
	WantsKeys bool   `json:"wantsKeys"`
	Shown     string `json:"shown"` // the page's form of the value, if it has its own
	Note      string `json:"note"`
}

// checkText refuses a text that no field can take. Fields hold every kind of line break as "\n".
func checkText(text string) (string, error) {
	switch {
	case len(text) > MaxValueBytes:
		return "", fault.Usage.Errorf("the value is over the limit of %d MB", MaxValueBytes>>20)
	case !utf8.ValidString(text):
		return "", fault.Usage.Errorf("the value is not UTF-8 text; convert it first, as with iconv")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

func (a Fill) perform(r *run) error {
	what, err := parseTarget(a.Target)
	if err != nil {
		return err
	}
	if a.Value, err = checkText(a.Value); err != nil {
		return err
	}
	field, landed, err := a.set(r, what)
	if err == nil && landed.WantsKeys { // some masks follow only single keys
		a.Keys = true
		field, landed, err = a.set(r, field.target())
	}
	if err != nil {
		return err
	}
	if landed.Problem != "" {
		return fmt.Errorf("the value did not land in %s: %s", field.Label, landed.Problem)
	}
	r.did("filled %s", field.Label)
	r.locked(func() { r.outcome.OpenText = !field.Secret })
	if landed.Shown != "" {
		r.note("it shows the value as " + quote(landed.Shown))
	}
	if landed.Note != "" {
		r.note(landed.Note)
	}
	if a.Submit {
		return r.submit(field)
	}
	r.watchGivenValues(field.frame)
	return nil
}

func (a Fill) set(r *run, what target) (field found, landed landing, err error) {
	var begun filling
	err = r.persist(func() (err error) {
		field, err = a.begin(r, what, &begun)
		return err
	})
	if err == nil {
		err = a.input(r, field, begun)
	}
	if err == nil {
		landed, err = r.readBack(field, begun)
	}
	return field, landed, err
}

func (r *run) submit(field found) error {
	r.forgetGivenValues() // a form that was sent is often emptied
	field.frame.send("forgetGiven")
	if _, err := r.act(field.target(), "focusField", nil, nil); err != nil {
		if errors.Is(err, errGone) || errors.Is(err, ErrStaleRef) {
			r.note("the page went on by itself, so Enter was not pressed")
			return nil
		}
		return fmt.Errorf("the page changed before Enter was pressed: %w", err)
	}
	if _, err := r.pressKey(chord{key: enterKey}); err != nil {
		return err
	}
	r.did("filled %s and pressed Enter", field.Label)
	if blocked := r.blockedSubmit; blocked != "" {
		r.blockedSubmit = ""
		return errors.New(blocked)
	}
	return nil
}

func (a Fill) begin(r *run, what target, begun *filling) (found, error) {
	how := params{"value": a.Value, "keys": a.Keys, "submit": a.Submit, "onlyToggle": a.OnlyToggle, "patience": r.options.Patience.Milliseconds()}
	field, err := r.act(what, "beginFill", how, begun)
	if err != nil || begun.Input != "frame" {
		return field, err
	}
	// Only the documents around a frame know whether something covers it.
	if err := r.checkReach(target{Handle: begun.Handle, in: field.frame}); err != nil {
		return field, err
	}
	how["framed"] = true
	return r.act(field.target(), "beginFill", how, begun)
}

func (a Fill) input(r *run, field found, begun filling) error {
	r.acted, r.sent = field.frame, true
	switch {
	case begun.Input == "click":
		return r.clickAsStep(field.target())
	case begun.Input == "steps":
		return r.takeSteps(field.frame, begun.Handle)
	case begun.Input != "text":
		return nil
	case a.Value == "":
		return r.sendKeys(chord{key: deleteKey}).Wait(nil)
	case a.Keys:
		return r.typeKeys(a.Value)
	}
	return r.insertText(a.Value)
}

func (r *run) readBack(field found, begun filling) (landing, error) {
	for giveUp := time.Now().Add(landingLimit); ; {
		var landed landing
		err := cmp.Or(field.refreshInternals(), field.frame.call(&landed, "checkFill", begun.Handle))
		if errors.Is(err, errGone) {
			return landing{Note: "the page left at once, so the value could not be read back"}, nil
		}
		if err != nil || landed.Problem == "" || time.Now().After(giveUp) {
			return landed, err
		}
		if err := r.pause(25 * time.Millisecond); err != nil {
			return landed, err
		}
	}
}
