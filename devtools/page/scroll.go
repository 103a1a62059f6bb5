package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mafredri/cdp/protocol/input"

	"bp/internal/fault"
)

const (
	// screenShare is how much of a pane's view one scroll moves.
	screenShare = 0.85
	// farTurn is a turn of the wheel that is meant to reach a pane's end, and maxTurns bounds those in an endless one.
	farTurn  = 1e6
	maxTurns = 30
)

// Scroll moves a pane by a screen, or brings a target into view if it has no direction.
type Scroll struct {
	Direction string // one of Directions
	Target    string // with a direction: an element or a point in the pane to move, in place of the page
}

// Directions lists the ways to scroll.
func Directions() []string { return []string{"up", "down", "left", "right", "top", "bottom"} }

// scrolled is the script's answer to scrollPane.
type scrolled struct {
	ByWheel  []int `json:"byWheel"` // held elements to try the wheel on first
	Position int   `json:"position"`
	End      int   `json:"end"`
	Moved    bool  `json:"moved"`
}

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
	what, err := parseMouseTarget(cmp.Or(a.Target, ":root"))
	if err == nil && what.at != nil {
		what.target, _, err = r.lookAt(*what.at)
	}
	if err != nil {
		return err
	}
	var pane scrolled
	var element found
	err = r.persist(func() (err error) {
		element, err = r.act(what.target, "scrollPane", params{"direction": a.Direction}, &pane)
		return err
	})
	if err != nil {
		return err
	}
	for _, handle := range pane.ByWheel {
		if done, err := a.byWheel(r, target{Handle: handle, in: element.frame}); done || err != nil {
			return unlessGone(err)
		}
	}
	if pane.ByWheel != nil {
		if _, err := r.act(element.target(), "scrollPane", params{"direction": a.Direction, "wheelTried": true}, &pane); err != nil {
			return err
		}
	}
	where := fmt.Sprintf("at %d of %d px", pane.Position, pane.End)
	switch {
	case pane.End == 0:
		r.did("nothing scrolled: all of it is in view, or it is at that end; for a pane in a frame, name an element in it")
	case !pane.Moved:
		r.did("nothing scrolled: already %s", where)
	default:
		r.did("scrolled %s, now %s", a.Direction, where)
	}
	return unlessGone(element.frame.call(nil, "drawn"))
}

// byWheel scrolls a pane that a script moves, and reports whether it is one.
func (a Scroll) byWheel(r *run, pane target) (bool, error) {
	toEnd := a.Direction == "top" || a.Direction == "bottom"
	distance := func(view point) point {
		switch a.Direction {
		case "top":
			return point{0, -farTurn}
		case "bottom":
			return point{0, farTurn}
		case "up":
			return point{0, -view.Y * screenShare}
		case "down":
			return point{0, view.Y * screenShare}
		case "left":
			return point{-view.X * screenShare, 0}
		}
		return point{view.X * screenShare, 0}
	}
	turn, err := r.turnWheel(pane, distance)
	switch {
	case err != nil || !turn.Moved && !turn.Taken:
		return false, err
	case !turn.Moved && turn.Canvas:
		r.did("turned the wheel %s over a canvas; a screenshot shows what moved", a.Direction)
		return true, nil
	case !turn.Moved:
		r.did("nothing scrolled: the pane took the wheel, but is at that end already")
		return true, nil
	}
	for turns := 1; toEnd && turn.Moved && turns < maxTurns && err == nil; turns++ {
		turn, err = r.turnWheel(pane, distance)
	}
	r.did("scrolled %s with the wheel", a.Direction)
	if toEnd && turn.Moved {
		r.note("the pane was still moving, so this may not be its end")
	}
	return true, err
}

// wheelTurn is what came of a turn of the wheel.
type wheelTurn struct {
	Moved  bool `json:"moved"`
	Taken  bool `json:"taken"` // by a script
	Canvas bool `json:"-"`
}

// turnWheel turns the wheel over a pane, by a distance that may depend on the size of its view.
func (r *run) turnWheel(pane target, distance func(view point) point) (turn wheelTurn, err error) {
	var view struct {
		point
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
		Canvas bool    `json:"canvas"`
	}
	element, err := r.act(pane, "watchWheel", nil, &view)
	if err != nil {
		return turn, err
	}
	over := &aimedPoint{found: element, point: view.point}
	// The browser learns of a new listener with the next frame that it draws.
	if err := cmp.Or(element.frame.call(nil, "drawn"), over.lift("")); err != nil {
		return turn, err
	}
	by := distance(point{view.Width, view.Height})
	r.mouse("mouseMoved", over.point, "none", 0)
	wheel := input.NewDispatchMouseEventArgs("mouseWheel", over.X, over.Y).SetDeltaX(by.X).SetDeltaY(by.Y)
	if err := r.link.Call(r.ctx, "Input.dispatchMouseEvent", wheel, nil); err != nil {
		return turn, err
	}
	turn.Canvas = view.Canvas
	err = element.frame.call(&turn, "wheelResult")
	return turn, err
}
