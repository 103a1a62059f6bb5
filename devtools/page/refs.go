package page

import (
	"errors"

	"bp/devtools"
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
		calls[a] = a.frame.send("assignRefs", a.handle, a.own, a.runs)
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
