package page

import (
	"context"
	"fmt"
)

// seam is how many CSS pixels two parts of a picture share, so that rounding leaves no gap.
const seam = 1.0

// exposed is how much of an element is in view.
type exposed struct {
	refusal
	Whole    box    `json:"whole"`
	View     box    `json:"view"`
	Scrolled bool   `json:"scrolled"`
	Hides    string `json:"hides,omitempty"` // what the element itself keeps out of view
}

// takeElement scrolls each part of an element into view and takes it. That is
// the one way that is right in every pane and frame. The scrolling is undone.
func (p *picture) takeElement() error {
	element, err := p.top.find(p.framing.Target, "hold", nil, nil)
	if err != nil {
		return err
	}
	for f := element.frame; f != nil; f = f.parent {
		f.afterwards(func(ctx context.Context) { _ = f.during(ctx).call(nil, "restoreScrolling") })
	}
	first, err := p.expose(element, point{})
	if err != nil {
		return err
	}
	whole := first.Whole
	if whole.Width < 1 || whole.Height < 1 {
		return fmt.Errorf("%s has no size", element.Label)
	}
	if first.View.Width < 1 || first.View.Height < 1 {
		return fmt.Errorf("%s cannot be scrolled into view", element.Label)
	}
	shown := p.size(whole, p.page.Ratio*p.page.Pinch, true)
	complete := true
	for y := 0.0; y < shown.Height-seam; {
		rowEnd := shown.Height
		for x := 0.0; x < shown.Width-seam; {
			part, err := p.expose(element, point{X: max(0, x-seam) / whole.Width, Y: max(0, y-seam) / whole.Height})
			if err != nil {
				return err
			}
			got := part.View.from(part.Whole)
			if got.X+got.Width < x+seam || got.Y+got.Height < y+seam || got.Width < 1 || got.Height < 1 {
				complete = false
				break
			}
			if err := p.drawWindow(part.Whole, part.View); err != nil {
				return err
			}
			complete = complete && got.X <= x+seam && got.Y <= y+seam
			x, rowEnd = got.X+got.Width, min(rowEnd, got.Y+got.Height)
		}
		y = rowEnd
	}
	if !complete {
		p.notes = append(p.notes, "incomplete: a part of the element cannot be scrolled into view, and is left white")
	}
	if first.Hides != "" {
		p.notes = append(p.notes, "incomplete: "+first.Hides)
	}
	if p.canvas == 0 { // it is a single pixel wide or high
		if err := p.drawWindow(first.Whole, first.View); err != nil {
			return err
		}
	}
	return p.finish()
}

// expose brings an element into view from a point in it on, which is given as shares of its size.
func (p *picture) expose(element found, from point) (part exposed, err error) {
	// A page may move things as it hears of a scroll, so a second look follows.
	for range 2 {
		if _, err := p.top.act(element.target(), "expose", from, &part); err != nil {
			return part, err
		}
		for f := element.frame; f.parent != nil; f = f.parent {
			if err := f.parent.call(&part, "exposeFrame", f.slot, part); err != nil {
				return part, err
			}
			if err := part.err(); err != nil {
				return part, err
			}
		}
		if !part.Scrolled {
			break
		}
		for f := element.frame; f != nil; f = f.parent {
			if err := f.call(nil, "drawn"); err != nil {
				return part, err
			}
		}
	}
	if p.page.Pinch != 1 { // the enlarged part of the window may have moved
		err = p.top.decode(p.top.evaluate(measurePage), &p.page)
	}
	return part, err
}
