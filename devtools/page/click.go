package page

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/mafredri/cdp/protocol/input"

	"bp/devtools"
)

// Click clicks with the mouse, and confirms that the target received the click.
type Click struct {
	Target string // or a point, as X,Y
	Double bool
	Right  bool
	// Modifiers lists the keys to hold, as in "Control,Shift".
	Modifiers string
}

func (a Click) perform(r *run) error {
	what, err := parseMouseTarget(a.Target)
	if err != nil {
		return err
	}
	return r.click(what, a)
}

func (r *run) click(what mouseTarget, a Click) error {
	modifiers, err := parseModifiers(a.Modifiers)
	if err != nil {
		return err
	}
	if modifiers != 0 {
		if r.tabsBefore, err = r.browser.Tabs(r.ctx); err != nil {
			return err
		}
	}
	how := &aiming{Kind: "mouse", Last: "click", Enabled: true}
	button, presses, verb := input.MouseButtonLeft, 1, "clicked"
	if a.Right {
		how.Last, button, verb = "contextmenu", "right", "right-clicked"
	} else if a.Double {
		how.Last, presses, verb = "dblclick", 2, "double-clicked"
	}
	return r.persist(func() error {
		s, verdict, err := r.aimClick(what, how)
		if err != nil {
			return err
		}
		r.begin(s.frame)
		r.holdModifiers(modifiers)
		last := r.mouse("mouseMoved", s.point, "none", 0)
		for count := 1; count <= presses; count++ {
			r.mouse("mousePressed", s.point, button, count)
			last = r.mouse("mouseReleased", s.point, button, count)
		}
		r.releaseModifiers()
		return r.judge(s, verdict, last, verb)
	})
}

// aimClick also asks for the verdict. A busy page takes input ahead of calls, and
// unless it has that question first, the answer is lost to a navigation that the click starts.
func (r *run) aimClick(what mouseTarget, how *aiming) (s *aimedPoint, verdict *devtools.Pending, err error) {
	if what.in == nil {
		if what.in, err = r.top(); err != nil {
			return nil, nil, err
		}
	}
	how.Ticket = rand.Int32()
	verdict = what.in.send("awaitVerdict", how.Ticket) // the reply to the aim shows that this has arrived
	if s, err = r.aim(what, how); err != nil {
		return nil, nil, err
	}
	if !s.asked {
		verdict = s.frame.send("verdict", s.guards[0].handle)
	}
	if s.frame.parent != nil {
		err = r.approach(s)
	} else if !s.asked {
		err = s.frame.decode(s.frame.evaluate("0"), nil)
	}
	return s, verdict, err
}

// judge decides from the guards whether a click took place.
func (r *run) judge(s *aimedPoint, verdict, lastEvent *devtools.Pending, verb string) error {
	err := lastEvent.Wait(nil)
	var early, saw seen
	if answered(verdict) && s.frame.decode(verdict, &early) == nil && early.Completed {
		r.did("%s %s", verb, s.Label)
	}
	if err == nil {
		saw, err = s.release()
	}
	if err != nil && s.frame.decode(verdict, &saw) == nil && saw.Completed {
		r.did("%s %s", verb, s.Label)
		if errors.Is(err, errGone) || errors.Is(err, devtools.ErrConnLost) {
			return nil // the click led away from the page
		}
	}
	switch {
	case errors.Is(err, errGone):
		if !s.noScripts {
			return fmt.Errorf("the page went away before it confirmed the click on %s; look at the page before trying again", s.Label)
		}
	case err != nil:
		return err
	case saw.Strayed != "":
		r.sent = false
		return passing{fmt.Errorf("%s took the place of %s as the mouse came, so the click was stopped", saw.Strayed, s.Label)}
	case saw.Moved:
		return fmt.Errorf("%s moved between the press and the release of the button, so it got no click; look at the page, then click again", s.Label)
	case !saw.Pressed && !s.noScripts:
		return fmt.Errorf("a click was sent, but %s did not receive it; look at the page before trying again", s.Label)
	case !saw.Completed && !s.noScripts:
		r.note("it reacted to the press of the button, before the release")
	}
	r.did("%s %s", verb, s.Label)
	return nil
}
