package page

import (
	"cmp"
	"fmt"
	"slices"

	"bp/internal/fault"
)

// Scroll moves a pane by a screen, or brings a target into view if it has no direction.
type Scroll struct {
	Direction string // one of Directions
	Target    string // with a direction: an element in the pane to move, in place of the page
}

// Directions lists the ways to scroll.
func Directions() []string { return []string{"up", "down", "left", "right", "top", "bottom"} }

func (a Scroll) perform(r *run) error {
	if a.Direction == "" {
		element, err := r.find(a.Target, "reveal", params{"block": "center"}, nil)
		if err != nil {
			return err
		}
		r.did("scrolled to %s", element.Label)
		return unlessGone(element.frame.call(nil, "drawn"))
	}
	if !slices.Contains(Directions(), a.Direction) {
		return fault.Usage.Errorf("%q is not a direction; use one of %v", a.Direction, Directions())
	}
	var pane struct {
		Position int  `json:"position"`
		End      int  `json:"end"`
		Moved    bool `json:"moved"`
	}
	element, err := r.find(cmp.Or(a.Target, ":root"), "scrollPane", params{"direction": a.Direction}, &pane)
	if err != nil {
		return err
	}
	where := fmt.Sprintf("at %d of %d px", pane.Position, pane.End)
	switch {
	case pane.End == 0:
		r.did("nothing scrolled: all of it is in view; for a pane in a frame, name an element in it with --in")
	case !pane.Moved:
		r.did("nothing scrolled: already %s", where)
	default:
		r.did("scrolled %s, now %s", a.Direction, where)
	}
	return unlessGone(element.frame.call(nil, "drawn"))
}
