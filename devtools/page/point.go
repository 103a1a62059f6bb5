package page

import (
	"strconv"
	"strings"

	"bp/internal/fault"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// maxCoordinate is far outside any window, and within what the browser takes.
const maxCoordinate = 1e6

// parsePoint reads X,Y. No CSS selector starts with a digit, so it cannot be one.
func parsePoint(text string) (point, bool) {
	across, down, _ := strings.Cut(text, ",")
	x, okX := parseCoordinate(across)
	y, okY := parseCoordinate(down)
	return point{x, y}, okX && okY
}

func parseCoordinate(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "+-.0123456789") == "" && number >= -maxCoordinate && number <= maxCoordinate
}

func (p point) String() string {
	return strconv.FormatFloat(p.X, 'f', -1, 64) + "," + strconv.FormatFloat(p.Y, 'f', -1, 64)
}

// toward returns the point that lies a share of the way to another.
func (p point) toward(goal point, share float64) point {
	return point{p.X + (goal.X-p.X)*share, p.Y + (goal.Y-p.Y)*share}
}

// mouseTarget is a target, or a point in the window.
type mouseTarget struct {
	target
	at *point
}

func parseMouseTarget(text string) (mouseTarget, error) {
	if at, ok := parsePoint(text); ok {
		return mouseTarget{at: &at}, nil
	}
	what, err := parseTarget(text)
	return mouseTarget{target: what}, err
}

// lookAt finds the element at a point of the window, and that point in the element's own document.
func (r *run) lookAt(at point) (target, *point, error) {
	f, err := r.top()
	for err == nil {
		var hit struct {
			refusal
			point
			Slot   *int `json:"slot"`
			Handle int  `json:"handle"`
		}
		if err := f.call(&hit, "lookAtPoint", at); err != nil {
			return target{}, nil, err
		}
		if hit.Refusal != "" {
			return target{}, nil, fault.Usage.Wrap(hit.err())
		}
		at = hit.point
		if hit.Slot == nil {
			return target{Handle: hit.Handle, in: f}, &at, nil
		}
		f, err = f.child(*hit.Slot)
	}
	return target{}, nil, err
}
