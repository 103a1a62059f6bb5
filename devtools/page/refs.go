package page

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/internal/plaintext"
)

// assignment is the refs that one document must learn.
type assignment struct {
	frame  *frame
	handle int
	own    [][2]int
	runs   []frameRun
}

// frameRun tells a document which of its frames holds a run of refs, so that an action finds a ref without a search.
type frameRun struct {
	First int `json:"first"`
	End   int `json:"end"`
	Slot  int `json:"slot"`
}

// giveRefs numbers the lines that need it, in order from first, and tells each document.
func (r *run) giveRefs(lines []line) (first int, err error) {
	count := 0
	for _, l := range lines {
		if l.owner != nil {
			count++
		}
	}
	if count == 0 {
		return 0, nil
	}
	if r.options.Refs == nil {
		return 0, errors.New("this tab was attached without a source of refs")
	}
	if first, err = r.options.Refs(r.ctx, count); err != nil {
		return 0, err
	}
	assignments := assign(lines, first)
	calls := map[*assignment]*devtools.Pending{}
	for _, a := range assignments {
		// Later calls on the tab's own link come after this one. A frame's link ends with the run.
		if call := a.frame.send("assignRefs", a.handle, a.own, a.runs); a.frame.link != r.link || r.isExtra {
			calls[a] = call
		}
	}
	for a, call := range calls {
		// A frame that has gone since leaves refs that name nothing, which an action reports.
		if err := a.frame.decode(call, nil); err != nil && (a.frame.parent == nil || !errors.Is(err, errGone)) {
			return 0, err
		}
	}
	return first, nil
}

func assign(lines []line, ref int) map[string]*assignment {
	assignments := map[string]*assignment{}
	of := func(f *frame) *assignment {
		if assignments[f.id] == nil {
			assignments[f.id] = &assignment{frame: f.unhurried(), own: [][2]int{}, runs: []frameRun{}}
		}
		return assignments[f.id]
	}
	for _, l := range lines {
		if l.owner == nil {
			continue
		}
		a := of(l.owner.frame)
		a.handle, a.own = l.owner.Handle, append(a.own, [2]int{l.index, ref})
		for f := l.owner.frame; f.parent != nil; f = f.parent {
			outer := of(f.parent)
			if last := len(outer.runs) - 1; last >= 0 && outer.runs[last].Slot == f.slot && outer.runs[last].End == ref {
				outer.runs[last].End++
			} else {
				outer.runs = append(outer.runs, frameRun{First: ref, End: ref + 1, Slot: f.slot})
			}
		}
		ref++
	}
	return assignments
}

// listWithRefs puts lines in a sentence, and gives a ref to each that needs one.
func (r *run) listWithRefs(lines []line) (string, error) {
	first, err := r.giveRefs(lines)
	if err != nil {
		return "", err
	}
	return plaintext.Line(strings.Join(flatLines(lines, first), ", ")), nil
}

// flatLines is the lines with no indentation, and with the refs that giveRefs began at nextRef.
func flatLines(lines []line, nextRef int) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = strings.TrimSpace(l.text)
		if l.owner != nil {
			texts[i] += " @e" + strconv.Itoa(nextRef)
			nextRef++
		}
	}
	return texts
}

// change is what the script says of an element that is no longer what its ref stood for.
type change struct {
	What    string `json:"what"`    // name, row or heading
	Was     string `json:"was"`     // the line that the ref was given on
	Context string `json:"context"` // the text of the row or the heading now
	Text    string `json:"text"`    // the element's line now
	Handle  int    `json:"handle"`
}

// explainChange gives the element a ref for what it is now, so that the caller can go on with no new snapshot.
func (r *run) explainChange(what target, element found) error {
	changed := element.Changed
	now := &document{frame: element.frame, Text: changed.Text, Handle: changed.Handle}
	now.split(readOptions{})
	listed, err := r.listWithRefs(now.lines)
	if err != nil {
		return err
	}
	reason := "it has another name now"
	switch changed.What {
	case "row":
		reason = "its row now shows another item"
	case "heading":
		reason = "the page around it is now about something else"
	}
	if changed.Context != "" && changed.What != "name" {
		reason += ", " + quote(changed.Context)
	}
	return fmt.Errorf("%w: %s was %s, but %s; if that is what you mean, use the ref of %s", ErrStaleRef, what, cmp.Or(changed.Was, "something else"), reason, listed)
}

// endLastAction tells the page that what changes from now on is not the doing of the action before.
func (r *run) endLastAction() {
	var world int
	r.locked(func() { world, r.actedWorld = r.actedWorld, 0 })
	if world != 0 {
		(&frame{ctx: r.ctx, link: r.link, context: world}).send("endAction")
	}
}
