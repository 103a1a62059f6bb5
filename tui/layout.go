package tui

import "image"

const (
	// sideBySide is the width from which both panes have room for all their columns. Below it they are stacked.
	sideBySide   = 104
	narrowestTab = 44
	// Below this size there is room for no more than a request for room.
	leastWidth, leastHeight = 24, 11
)

// layout is where the boxes are, borders included. One that has no room is empty.
type layout struct {
	profiles, details, tabs image.Rectangle
}

// body is what the heading, the message and the hints leave.
func (m *model) body() image.Rectangle {
	return image.Rect(0, 1, m.width, m.height-2)
}

func (m *model) layout() layout {
	body := m.body()
	l := layout{profiles: body, tabs: body}
	const frame, leastProfiles = 2, 4
	wanted := len(m.profiles.all) + 1 + frame
	if m.width < sideBySide {
		height := min(wanted, body.Dy()/2)
		if notes := len(m.notes(m.width - boxMargin)); notes+frame > body.Dy()-height {
			height = body.Dy() - notes - frame // an error's remedy is at its end
		}
		l.profiles.Max.Y = body.Min.Y + max(leastProfiles, height)
		l.tabs.Min.Y = l.profiles.Max.Y
		return l
	}
	l.profiles.Max.X = min(max(m.tableWidth()+boxMargin, m.width/3), m.width-narrowestTab)
	l.tabs.Min.X = l.profiles.Max.X
	if height := detailLines + frame; body.Dy() >= 2*height {
		l.details = l.profiles
		l.profiles.Max.Y -= height
		l.details.Min.Y = l.profiles.Max.Y
	}
	return l
}

// boxIn returns an empty box that fills an area.
func boxIn(area image.Rectangle) box {
	return box{width: area.Dx() - boxMargin, height: area.Dy() - 2}
}
