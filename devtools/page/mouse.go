package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/mafredri/cdp/protocol/input"

	"bp/devtools"
)

// aiming is what the script's aim takes.
type aiming struct {
	Kind     string `json:"kind"` // of the events to stop if they go astray
	Last     string `json:"last"` // the event that completes the input
	Enabled  bool   `json:"enabled"`
	Recentre bool   `json:"recentre"`
	Ticket   int32  `json:"ticket,omitempty"` // of a call that already waits for the guard's verdict
	At       *point `json:"at,omitempty"`
	Dragging bool   `json:"dragging,omitempty"`
}

// guard watches real input arrive in one document.
type guard struct {
	frame    *frame
	handle   int
	released bool
}

// seen is what a guard saw.
type seen struct {
	Hovered   bool   `json:"hovered"`
	Pressed   bool   `json:"pressed"`
	Completed bool   `json:"completed"`
	Moved     bool   `json:"moved"`
	Dropped   bool   `json:"dropped"`
	Strayed   string `json:"strayed"`
	Download  bool   `json:"download"`
	Blocked   string `json:"blocked"` // the fields that kept a form from being submitted
}

// aimedPoint is a point in the window at which the mouse reaches an element.
type aimedPoint struct {
	found
	point
	noScripts bool     // its document runs no scripts, so a guard sees nothing
	asked     bool     // the call with the ticket will get the verdict
	guards    []*guard // its document's, then those of the documents around it
}

func (f *frame) keepGuard(handle int) *guard {
	g := &guard{frame: f, handle: handle}
	f.afterwards(func(ctx context.Context) {
		if !g.released {
			f.during(ctx).send("release", handle)
		}
	})
	return g
}

// aim finds the point and sets the guards. Nothing has reached the page yet when it fails.
func (r *run) aim(what mouseTarget, how *aiming) (s *aimedPoint, err error) {
	if what.at != nil {
		if what.target, how.At, err = r.lookAt(*what.at); err != nil {
			return nil, err
		}
	}
	var aimed struct {
		point
		Guard     int  `json:"guard"`
		NoScripts bool `json:"noScripts"`
		Asked     bool `json:"asked"`
	}
	element, err := r.act(what.target, "aim", how, &aimed)
	if err != nil {
		return nil, err
	}
	s = &aimedPoint{found: element, point: aimed.point, noScripts: aimed.NoScripts, asked: aimed.Asked, guards: []*guard{element.frame.keepGuard(aimed.Guard)}}
	if err := s.lift(how.Kind); err != nil {
		// In view in its frame is not yet in view in the window.
		how.Recentre = true
		_, _ = s.release()
		return nil, err
	}
	if what.at != nil {
		s.point, s.Label = *what.at, s.Label+" at "+what.at.String()
	}
	return s, nil
}

// lift carries the point out through the frames. With a kind, it checks and guards each on the way.
func (s *aimedPoint) lift(kind string) error {
	for f := s.frame; f.parent != nil; f = f.parent {
		var outer struct {
			refusal
			point
			Guard int `json:"guard"`
		}
		if err := f.parent.call(&outer, "lift", f.slot, s.point, kind); err != nil {
			return err
		}
		if err := outer.err(); err != nil {
			return fmt.Errorf("%s is in a frame, and %w", s.Label, err)
		}
		if s.point = outer.point; outer.Guard != 0 {
			s.guards = append(s.guards, f.parent.keepGuard(outer.Guard))
		}
	}
	return nil
}

// release ends the guards and returns what the target's own saw, with any stray that another stopped.
func (s *aimedPoint) release() (own seen, err error) {
	for i, g := range s.guards {
		var saw seen
		g.released = true
		failure := g.frame.decode(g.frame.send("release", g.handle), &saw)
		if i == 0 {
			own, err = saw, failure
		} else if own.Strayed == "" && !own.Pressed {
			own.Strayed = saw.Strayed
		}
	}
	if own.Download {
		s.frame.expectDownload = true
	}
	if own.Blocked != "" {
		s.frame.blockedSubmit = "the form was not submitted, since the browser's validation blocked it: " + own.Blocked
	}
	return own, err
}

func (r *run) mouse(kind string, at point, button input.MouseButton, count int) *devtools.Pending {
	event := input.NewDispatchMouseEventArgs(kind, at.X, at.Y).SetButton(button).SetClickCount(count).SetModifiers(r.modifiers)
	if kind != "mouseReleased" && button != "none" {
		event.SetForce(0.5)
	}
	return r.link.Send(r.ctx, "Input.dispatchMouseEvent", event)
}

// approach moves the mouse to the point and confirms that the target felt it.
// The browser routes input by the last frame that it drew, so just after a
// scroll it can hand an event to the wrong document.
func (r *run) approach(s *aimedPoint) error {
	if err := r.mouse("mouseMoved", s.point, "none", 0).Wait(nil); err != nil {
		return err
	}
	var saw seen
	if err := s.frame.call(&saw, "seen", s.guards[0].handle); err != nil || saw.Hovered || s.noScripts {
		return err
	}
	_, _ = s.release()
	return passing{fmt.Errorf("the mouse does not reach %s: it is moving, or something covers it as the mouse comes near", s.Label)}
}

// aimAndHover moves the mouse onto a target, once it is within reach. The guards stay.
func (r *run) aimAndHover(what mouseTarget, how *aiming) (s *aimedPoint, err error) {
	err = r.persist(func() (err error) {
		if s, err = r.aim(what, how); err != nil {
			return err
		}
		return r.approach(s)
	})
	return s, err
}

// checkReach fails if the mouse could not reach a target.
func (r *run) checkReach(what target) error {
	how := &aiming{Kind: "none", Recentre: true}
	return r.persist(func() error {
		s, err := r.aim(mouseTarget{target: what}, how)
		if err == nil {
			_, err = s.release()
		}
		return err
	})
}

// Hover rests the mouse on a target or a point.
type Hover struct{ Target string }

func (a Hover) perform(r *run) error {
	what, err := parseMouseTarget(a.Target)
	if err != nil {
		return err
	}
	s, err := r.aimAndHover(what, &aiming{Kind: "none"})
	if err != nil {
		return err
	}
	r.did("hovering over %s", s.Label)
	_, err = s.release()
	return unlessGone(err)
}

// unlessGone drops the error of a call that came after input had led away from the page.
func unlessGone(err error) error {
	if errors.Is(err, errGone) {
		return nil
	}
	return err
}
