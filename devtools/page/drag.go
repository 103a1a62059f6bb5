package page

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/mafredri/cdp/protocol/input"
	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

const (
	dragSteps = 5
	// dragThreshold is how far the mouse moves before browsers and libraries take it for a drag.
	dragThreshold = 12
)

// Drag drags one target or point onto another, for pages that follow the mouse
// and for those that use the browser's drag and drop.
type Drag struct {
	From, To string
	By       string // DX,DY in CSS pixels, in place of To
}

// dragging is a drag whose button is down.
type dragging struct {
	*run
	source *aimedPoint
	at     point           // where the mouse is
	data   json.RawMessage // what the page offers, once the browser's drag and drop has begun
}

// Check judges the arguments without a browser.
func (a Drag) Check() error {
	_, isDistance := parsePoint(a.By)
	switch {
	case (a.To == "") == (a.By == ""):
		return fault.Usage.Errorf("say where to drag: to a target, or by a distance, but not both")
	case a.By != "" && !isDistance:
		return fault.Usage.Errorf("%q is not a distance; write it like 120,-40", a.By)
	}
	return nil
}

func (a Drag) perform(r *run) error {
	if err := a.Check(); err != nil {
		return err
	}
	offset, hasOffset := parsePoint(a.By)
	from, _, err := r.findForMouse(a.From, "watchDragged")
	if err != nil {
		return err
	}
	var to mouseTarget
	var whereTo string
	if !hasOffset {
		// The destination is checked before anything is picked up.
		if to, whereTo, err = r.findForMouse(a.To, "checkDropTarget"); err != nil {
			return err
		}
	}
	source, err := r.aimAndHover(from, &aiming{Kind: "mouse", Last: "pointerdown", Enabled: true})
	if err != nil {
		return err
	}
	if hasOffset {
		to, whereTo = mouseTarget{at: &point{source.X + offset.X, source.Y + offset.Y}}, "by "+offset.String()
	}
	r.link.Send(r.ctx, "Input.setInterceptDrags", input.NewSetInterceptDragsArgs(true))
	r.afterwards(func(ctx context.Context) {
		r.link.Send(ctx, "Input.setInterceptDrags", input.NewSetInterceptDragsArgs(false))
	})
	r.begin(source.frame)
	if err := r.mouse("mousePressed", source.point, "left", 1).Wait(nil); err != nil {
		return err
	}
	drag := &dragging{run: r, source: source, at: source.point}
	if err := drag.carry(to); err != nil {
		drag.cancel()
		return err
	}
	r.did("dragged %s %s", source.Label, whereTo)
	return nil
}

// findForMouse applies a verb to a target, and returns it as found. A point stays as it is.
func (r *run) findForMouse(text, verb string) (what mouseTarget, whereTo string, err error) {
	if at, ok := parsePoint(text); ok {
		under, _, err := r.lookAt(at)
		if err == nil && verb == "watchDragged" {
			_, err = r.act(under, verb, nil, nil)
		}
		return mouseTarget{at: &at}, "to " + at.String(), err
	}
	element, err := r.find(text, verb, nil, nil)
	return mouseTarget{target: element.target()}, "onto " + element.Label, err
}

func (d *dragging) carry(to mouseTarget) error {
	if saw, err := d.source.release(); err != nil || !saw.Pressed {
		return errors.Join(err, fmt.Errorf("the press did not reach %s, so nothing was dragged", d.source.Label))
	}
	// The page lays out its drop targets only once the drag has begun.
	start := point{d.at.X, d.at.Y + dragThreshold}
	if to.at != nil {
		start = d.at.toward(*to.at, min(1, dragThreshold/math.Hypot(to.at.X-d.at.X, to.at.Y-d.at.Y)))
	} else if goal, err := d.aim(to, &aiming{Kind: "none", Dragging: true}); err == nil {
		start = d.at.toward(goal.point, min(1, dragThreshold/math.Hypot(goal.X-d.at.X, goal.Y-d.at.Y)))
		_, _ = goal.release()
	}
	if err := d.moveTo(start); err != nil {
		return err
	}
	var goal *aimedPoint
	err := d.persist(func() (err error) {
		goal, err = d.aim(to, &aiming{Kind: "none", Dragging: true})
		return err
	})
	if fault.KindOf(err) == fault.Usage && to.at != nil && d.data == nil {
		goal, err = &aimedPoint{point: *to.at}, nil // a thumb or a splitter follows the mouse out of the window
	}
	if err != nil {
		return err
	}
	// The last step is taken twice, since some pages act on a move only at the next.
	for step := 1; step <= dragSteps+1 && d.data == nil; step++ {
		if err := d.moveTo(start.toward(goal.point, min(float64(step)/dragSteps, 1))); err != nil {
			return err
		}
	}
	switch {
	case d.data == nil:
		err = d.mouse("mouseReleased", goal.point, "left", 1).Wait(nil)
	case goal.frame == nil:
		err = errors.New("the drop would be outside the window")
	default:
		err = d.drop(goal)
	}
	if err == nil {
		_, err = goal.release()
	}
	return unlessGone(err)
}

func (d *dragging) moveTo(at point) error {
	d.at = at
	if err := d.mouse("mouseMoved", at, "left", 0).Wait(nil); err != nil {
		return err
	}
	// The page's reply comes after its word to the browser that a drag has begun.
	if err := d.source.frame.call(nil, "drawn"); err != nil {
		return err
	}
	d.drain(d.link)
	d.locked(func() { d.data = d.drag })
	return nil
}

// drop finishes a drag that the browser would have handed to the window system.
func (d *dragging) drop(goal *aimedPoint) error {
	// A list that sorts itself moves the row at the first dragOver, and accepts the drop at the second.
	for _, kind := range []string{"dragEnter", "dragOver", "dragOver", "drop"} {
		if err := d.link.Call(d.ctx, "Input.dispatchDragEvent", params{"type": kind, "x": goal.X, "y": goal.Y, "data": d.data}, nil); err != nil {
			return err
		}
		if err := goal.frame.call(nil, "drawn"); err != nil {
			return err
		}
	}
	return d.persist(func() error {
		var saw seen
		var rearranged bool
		if err := goal.frame.call(&saw, "seen", goal.guards[0].handle); err != nil || saw.Dropped {
			return unlessGone(err)
		}
		if err := d.source.frame.call(&rearranged, "wasRearranged"); err != nil || rearranged {
			return unlessGone(err)
		}
		return passing{fmt.Errorf("%s did not accept the drop", goal.Label)}
	})
}

// cancel lets go outside the page, where nothing takes it for a drop or a click.
func (d *dragging) cancel() {
	d.link.Send(d.ctx, "Input.cancelDragging", nil)
	_ = d.mouse("mouseReleased", point{-1, -1}, "left", 1).Wait(nil)
}
