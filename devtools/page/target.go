package page

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// target is a ref, a selector, a role and name, or an element that an earlier call of this run found.
type target struct {
	Ref    int    `json:"ref,omitempty"`
	CSS    string `json:"css,omitempty"`
	Handle int    `json:"handle,omitempty"`
	Awake  bool   `json:"awake,omitempty"`
	// Refreshed says that the internals of a custom element have just been read.
	Refreshed bool `json:"refreshed,omitempty"`
	// Session and Run tell the script whose doing a change is.
	Session string `json:"session,omitempty"`
	Run     string `json:"run,omitempty"`
	named   named
	in      *frame // where Handle is valid, or the search starts
}

// parseTarget reads e12, @e12, a role and a quoted name, or a CSS selector.
func parseTarget(text string) (target, error) {
	text = strings.TrimSpace(text)
	digits, isRef := strings.CutPrefix(strings.TrimPrefix(text, "@"), "e")
	if number, err := strconv.ParseUint(digits, 10, 53); isRef && err == nil && number > 0 {
		return target{Ref: int(number)}, nil
	}
	if item, isNamed := parseNamed(text); isNamed {
		return target{named: item}, nil
	}
	if text == "" || text[0] == '@' {
		return target{}, fault.Usage.Errorf("%q is not a target; %s", text, targetForms)
	}
	return target{CSS: text}, nil
}

const targetForms = `give a ref from the snapshot, such as e12, a role and name, such as button "Sign in", or a CSS selector`

func (t target) String() string {
	switch {
	case t.CSS != "":
		return quote(t.CSS)
	case t.Ref != 0:
		return "@e" + strconv.Itoa(t.Ref)
	case t.named.Role != "":
		return t.named.String()
	}
	return "the target"
}

// refusal is the script's reason not to go on.
type refusal struct {
	Refusal string `json:"refusal"`
	Passing bool   `json:"passing"`
}

func (r refusal) err() error {
	switch {
	case r.Refusal == "":
		return nil
	case r.Passing:
		return passing{errors.New(r.Refusal)}
	}
	return errors.New(r.Refusal)
}

// found is what the script says of a target.
type found struct {
	refusal
	Label   string `json:"label"`
	Handle  int    `json:"handle"`
	Shown   bool   `json:"shown"`
	Hidden  bool   `json:"hidden"`
	Secret  bool   `json:"secret"` // it is a password field, as far as a verb that enters text has told
	Slot    *int   `json:"slot"`   // it is inside this frame
	Slots   []int  `json:"slots"`  // it may be inside these
	Matches int    `json:"matches"`
	Unknown bool   `json:"unknown"`
	Removed bool   `json:"removed"`
	Invalid bool   `json:"invalid"`
	// Outdated is set for an element whose states only the accessibility tree has.
	Outdated bool `json:"outdated"`
	// Changed is set if a ref's element is no longer what the ref stood for.
	Changed *change `json:"changed"`

	frame *frame
	raw   json.RawMessage
}

func (f found) target() target { return target{Handle: f.Handle, in: f.frame} }

// act finds a target and applies one of the script's verbs to it, once.
func (r *run) act(what target, verb string, how, result any) (found, error) {
	what.Awake = r.awake
	element, err := r.search(what, "act", verb, how)
	switch {
	case err != nil:
		return element, err
	case element.Hidden:
		if err := r.wake(); err != nil {
			return element, err
		}
		return r.act(what, verb, how, result)
	case element.Outdated:
		if err := element.refreshInternals(); err != nil {
			return element, err
		}
		what.Refreshed = true
		element, err = r.act(what, verb, how, result)
		element.Outdated = true // by the action that follows
		return element, err
	case element.Matches > 1:
		err := fmt.Errorf("%s matches %d elements (%s)", what, element.Matches, element.Label)
		return element, fault.Advise(err, "give a ref from %s, or a narrower selector", fault.Run("snapshot"))
	case element.Changed != nil:
		return element, r.explainChange(what, element)
	case element.Removed:
		return element, fmt.Errorf("%w: %s was removed from the page; take a new snapshot", ErrStaleRef, what)
	case element.Unknown && what.CSS == "":
		return element, fmt.Errorf("%w: %s is not in this page: it is from an earlier page, or another tab or profile; take a new snapshot", ErrStaleRef, what)
	case element.Unknown:
		return element, passing{fault.Advise(fmt.Errorf("no element matches %s", what), "%s shows what is there", fault.Run("snapshot"))}
	case element.Refusal != "" || result == nil:
		return element, element.err()
	}
	return element, json.Unmarshal(element.raw, result)
}

// find is act for a target that may need a moment to become usable.
func (r *run) find(text, verb string, how, result any) (element found, err error) {
	what, err := parseTarget(text)
	if err != nil {
		return element, err
	}
	err = r.persist(func() (err error) {
		element, err = r.act(what, verb, how, result)
		return err
	})
	return element, err
}

// search calls a function of the script in the document that has the target.
func (r *run) search(what target, function string, args ...any) (found, error) {
	start := what.in
	if start == nil {
		var err error
		if start, err = r.top(); err != nil {
			return found{}, err
		}
	}
	what.Session, what.Run = r.options.Session, r.id
	if what.named.Role != "" {
		return start.searchByName(what, function, args)
	}
	return start.search(what, function, args)
}

func (f *frame) ask(what target, function string, args []any) (found, error) {
	answer := found{frame: f}
	if err := f.call(&answer.raw, function, append([]any{what}, args...)...); err != nil {
		return answer, err
	}
	if err := json.Unmarshal(answer.raw, &answer); err != nil {
		return answer, err
	}
	if answer.Invalid {
		err := fault.Usage.Errorf("%s is neither a ref nor a valid CSS selector; %s", what, targetForms)
		return answer, fault.Advise(err, "%s gives the ref for a text", fault.Run("find", "TEXT"))
	}
	if function == "act" && f.link == f.run.link {
		f.locked(func() { f.actedWorld = f.context })
	}
	return answer, nil
}

func (f *frame) search(what target, function string, args []any) (found, error) {
	answer, err := f.ask(what, function, args)
	switch {
	case err != nil:
		return answer, err
	case answer.Slot != nil:
		child, err := f.child(*answer.Slot)
		if err != nil {
			return answer, err
		}
		return child.search(what, function, args)
	case !answer.Unknown || what.CSS == "":
		return answer, nil
	}
	holders, err := f.holders(what, answer.Slots)
	switch {
	case err != nil || len(holders) == 0:
		return answer, err
	case len(holders) > 1 && function == "act":
		return found{Matches: len(holders), Label: "in different frames"}, nil
	}
	return holders[0].ask(what, function, args)
}

// holders looks further for a selector that matches nothing in plain sight: in
// this document's closed shadow roots, and then in its frames.
func (f *frame) holders(what target, slots []int) ([]*frame, error) {
	if adopted, err := f.adoptClosedRoots(); err != nil {
		return nil, err
	} else if adopted {
		answer, err := f.ask(what, "presence", nil)
		if err != nil || !answer.Unknown {
			return []*frame{f}, err
		}
		slots = answer.Slots
	}
	inside := make([][]*frame, len(slots))
	failures := f.eachChild(slots, func(i int, child *frame) error {
		answer, err := child.ask(what, "presence", nil)
		if err == nil && answer.Unknown {
			inside[i], err = child.holders(what, answer.Slots)
		} else if err == nil {
			inside[i] = []*frame{child}
		}
		return err
	})
	var all []*frame
	for _, frames := range inside {
		for _, holder := range frames {
			all = append(all, holder.unhurried())
		}
	}
	if len(all) > 0 && errors.Is(errors.Join(failures...), context.DeadlineExceeded) {
		return nil, mayMatchElsewhere(what)
	}
	return all, nil
}

func mayMatchElsewhere(what target) error {
	err := fmt.Errorf("%s matches in one frame, but another frame did not answer and may match too", what)
	return fault.Advise(err, "give a ref from %s", fault.Run("snapshot"))
}
