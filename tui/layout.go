package tui

import "image"

const (
	// sideBySide is the width from which the details stand beside the tabs. Below it they are stacked.
	sideBySide = 104
	// Below this size there is room for no more than a request for room.
	leastWidth, leastHeight = 24, 11

	borders = 2 // the rows of a box that hold no text
	// leastRows is the height of the smallest useful box.
	leastRows = borders + 2
)

// layout is where the boxes are, borders included. One that has no room is empty.
type layout struct {
	profiles, details, tabs, log image.Rectangle
}

// body is what the heading, the message and the hints leave.
func (m *model) body() image.Rectangle {
	return image.Rect(0, 1, m.width, m.height-2)
}

// layout puts the profiles across the top, and what belongs to the selected one below them.
func (m *model) layout() (l layout) {
	rest := m.body()
	profileRows := len(m.profiles.all) + 1 + borders
	if m.width >= sideBySide {
		l.profiles, rest = splitTop(rest, max(leastRows, min(profileRows, rest.Dy()/2)))
		l.details, l.tabs = rest, rest
		l.details.Max.X = m.width * 2 / 5
		l.tabs.Min.X = l.details.Max.X
	} else {
		// An error's remedy is at its end, so notes get their room first.
		spare := rest.Dy() - max(leastRows, len(m.notes(m.width-boxMargin))+borders)
		detailRows := min(borders+rest.Dy()/5, spare-leastRows)
		if detailRows < leastRows {
			detailRows = 0
		}
		l.profiles, rest = splitTop(rest, max(leastRows, min(profileRows, (rest.Dy()-detailRows)*3/5, spare-detailRows)))
		l.details, l.tabs = splitTop(rest, detailRows)
	}
	const roomForBoth = 4 * leastRows
	switch {
	case m.showsLog:
		l.tabs, l.log = image.Rectangle{}, l.tabs
	case l.tabs.Dy() >= roomForBoth:
		l.tabs, l.log = splitTop(l.tabs, l.tabs.Dy()*3/5)
	}
	return l
}

func splitTop(area image.Rectangle, rows int) (top, rest image.Rectangle) {
	top, rest = area, area
	top.Max.Y = area.Min.Y + rows
	rest.Min.Y = top.Max.Y
	return top, rest
}

// boxIn returns an empty box that fills an area.
func boxIn(area image.Rectangle) box {
	return box{width: area.Dx() - boxMargin, height: area.Dy() - borders}
}
