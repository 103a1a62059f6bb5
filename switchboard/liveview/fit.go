package liveview

import (
	"context"

	"github.com/mafredri/cdp/protocol/emulation"
)

const (
	minScreenSide = 120
	maxScreenSide = 4096
)

// screenSize is the room that a page has for the picture, in CSS pixels. Its zero value is the tab's own size.
type screenSize struct {
	Width, Height int
	Touch         bool
}

func (s screenSize) bounded() screenSize {
	s.Width, s.Height = min(max(s.Width, minScreenSide), maxScreenSide), min(max(s.Height, minScreenSide), maxScreenSide)
	return s
}

// applyFit lays the shown tab out for the person's screen, or puts the tabs back. It needs the view's lock.
func (b *browserView) applyFit() {
	for _, t := range b.attached {
		switch {
		case b.released || b.fitTo == nil && b.task == nil:
			t.setLayout(screenSize{})
		case t == b.shown && b.fitTo != nil && t.ready:
			t.setLayout(b.fitTo.size)
		case b.task == nil:
			t.setLayout(screenSize{})
		}
	}
}

func (t *tab) setLayout(size screenSize) {
	if size == t.layout {
		return
	}
	if size.Touch != t.layout.Touch {
		t.send("Emulation.setScrollbarsHidden", emulation.NewSetScrollbarsHiddenArgs(size.Touch))
	}
	t.layout = size
	if size == (screenSize{}) {
		t.relayout = t.send("Emulation.clearDeviceMetricsOverride", nil)
		return
	}
	// As a mobile device, a page with no viewport tag would be laid out 980 pixels wide and shrunk.
	t.relayout = t.send("Emulation.setDeviceMetricsOverride", emulation.NewSetDeviceMetricsOverrideArgs(size.Width, size.Height, 0, false))
}

// awaitLayout returns once the page has its last layout, so that an agent's next command finds that.
func (t *tab) awaitLayout(ctx context.Context) {
	t.view.mu.Lock()
	change := t.relayout
	t.view.mu.Unlock()
	if change == nil {
		return
	}
	select {
	case <-change.Done():
	case <-ctx.Done():
	}
}
