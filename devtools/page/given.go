package page

import (
	"slices"

	"bp/devtools"
)

// A page may take a value back after Fill has read it. The script remembers the values,
// and the Tab in which documents, so that the next call can ask at no cost to the others.

// watchGivenValues notes a document, by the slots of the frames that lead to it.
func (r *run) watchGivenValues(f *frame) {
	var slots []int
	for ; f.parent != nil; f = f.parent {
		slots = slices.Insert(slots, 0, f.slot)
	}
	if !slices.ContainsFunc(r.filledIn, func(known []int) bool { return slices.Equal(known, slots) }) {
		r.filledIn = append(r.filledIn, slots)
	}
}

// keepsValues reports whether an action gives a page no reason to change the values of other fields.
func keepsValues(action Action) bool {
	switch action.(type) {
	case Fill, Wait, Hover, Scroll:
		return true
	}
	return false
}

// valueCheck is the question to one document of which values are gone.
type valueCheck struct {
	frame  *frame
	answer *devtools.Pending
}

// askTakenBack starts a call. It does not wait for the main frame's answer.
func (r *run) askTakenBack() {
	if len(r.filledIn) == 0 {
		return
	}
	top, known := r.knownWorld()
	if !known {
		r.filledIn = nil
	}
	var blocked bool
	r.locked(func() { blocked = r.blocker() != nil })
	if blocked {
		return
	}
	for _, slots := range r.filledIn {
		if f := top.descend(slots); f != nil {
			r.valueChecks = append(r.valueChecks, valueCheck{f, f.send("takenBack")})
		}
	}
}

func (r *run) collectTakenBack() {
	for _, check := range r.valueChecks {
		var lines []string
		if answered(check.answer) && check.frame.decode(check.answer, &lines) == nil {
			r.locked(func() { r.takenBack = append(r.takenBack, lines...) })
		}
	}
}

// forgetGivenValues comes before an action that may rightly change them.
func (r *run) forgetGivenValues() {
	r.filledIn = nil
	for _, check := range r.valueChecks {
		check.frame.send("forgetGiven")
	}
}

// TakenBack returns a line for each value that the page has taken back since a Fill, once.
// Do puts them in its outcome. A caller that only reads asks afterwards.
func (t *Tab) TakenBack() (lines []string) {
	t.locked(func() { lines, t.takenBack = t.takenBack, nil })
	return lines
}

// descend enters the frame at the end of a path of slots, or returns nil if it is gone or silent.
func (f *frame) descend(slots []int) (inner *frame) {
	if len(slots) == 0 {
		return f
	}
	if f.greet() != nil {
		return nil
	}
	f.eachChild(slots[:1], func(_ int, child *frame) error {
		inner = child.descend(slots[1:]).unhurried()
		return nil
	})
	return inner
}
