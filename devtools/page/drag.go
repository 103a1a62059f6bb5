package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/encoding/json"
)

const dragSteps = 5

// Drag drags one target onto another, for pages that follow the mouse and for
// those that use the browser's drag and drop.
type Drag struct{ From, To string }

func (a Drag) perform(r *run) error {
	from, err := r.find(a.From, "hold", nil, nil)
	if err != nil {
		return err
	}
	to, err := r.find(a.To, "hold", nil, nil)
	if err != nil {
		return err
	}
	// The destination is checked before anything is picked up.
	if _, err := r.reach(to.target(), &aiming{Kind: "none"}, false); err != nil {
		return err
	}
	source, err := r.reach(from.target(), &aiming{Kind: "mouse", Last: "pointerdown", Enabled: true}, true)
	if err != nil {
		return err
	}
	r.link.Send(r.ctx, "Input.setInterceptDrags", params{"enabled": true})
	r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "Input.setInterceptDrags", params{"enabled": false}) })
	r.begin(source.frame)
	if err := r.mouse("mousePressed", source.point, "left", 1).Wait(nil); err != nil {
		return err
	}
	if err := r.carry(source, to); err != nil {
		r.link.Send(r.ctx, "Input.cancelDragging", nil)
		_ = r.mouse("mouseReleased", point{-1, -1}, "left", 1).Wait(nil)
		return err
	}
	r.did("dragged %s onto %s", from.Label, to.Label)
	return nil
}

// reach aims at a target. It keeps the guards only if it also moves the mouse there.
func (r *run) reach(what target, how *aiming, move bool) (s *shot, err error) {
	err = r.persist(func() (err error) {
		if s, err = r.aim(what, how); err != nil {
			return err
		}
		if move {
			return r.approach(s)
		}
		_, err = s.release()
		return err
	})
	return s, err
}

func (r *run) carry(source *shot, to found) error {
	if saw, err := source.release(); err != nil || !saw.Pressed {
		return errors.Join(err, fmt.Errorf("the press did not reach %s, so nothing was dragged", source.Label))
	}
	var goal *shot
	how := &aiming{Kind: "none"}
	err := r.persist(func() (err error) {
		goal, err = r.aim(to.target(), how)
		return err
	})
	if err != nil {
		return err
	}
	var data json.RawMessage
	for step := 1; step <= dragSteps+1 && data == nil; step++ {
		share := min(float64(step)/dragSteps, 1)
		at := point{source.X + (goal.X-source.X)*share, source.Y + (goal.Y-source.Y)*share}
		if err := r.mouse("mouseMoved", at, "left", 0).Wait(nil); err != nil {
			return err
		}
		// The page's reply comes after its word to the browser that a drag has begun.
		if err := source.frame.call(nil, "drawn"); err != nil {
			return err
		}
		r.drain(r.link)
		r.locked(func() { data = r.drag })
	}
	if data == nil {
		if err := r.mouse("mouseReleased", goal.point, "left", 1).Wait(nil); err != nil {
			return err
		}
		_, err := goal.release()
		return unlessGone(err)
	}
	return r.drop(goal, data)
}

// drop finishes a drag that the browser would have handed to the window system.
func (r *run) drop(goal *shot, data json.RawMessage) error {
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		if err := r.link.Call(r.ctx, "Input.dispatchDragEvent", params{"type": kind, "x": goal.X, "y": goal.Y, "data": data}, nil); err != nil {
			return err
		}
	}
	err := r.persist(func() error {
		var saw seen
		if err := goal.frame.call(&saw, "seen", goal.guards[0].handle); err != nil || saw.Dropped {
			return unlessGone(err)
		}
		return passing{fmt.Errorf("%s did not accept the drop", goal.Label)}
	})
	if err != nil {
		return err
	}
	_, err = goal.release()
	return unlessGone(err)
}
