package liveview

import (
	"context"

	"github.com/mafredri/cdp/protocol/emulation"

	"bp/devtools"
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
	if size != (screenSize{}) {
		// As a mobile device, a page with no viewport tag would be laid out 980 pixels wide and shrunk.
		t.send("Emulation.setDeviceMetricsOverride", emulation.NewSetDeviceMetricsOverrideArgs(size.Width, size.Height, 0, false))
		return
	}
	cleared, browser, restored := t.send("Emulation.clearDeviceMetricsOverride", nil), t.view.browser, make(chan struct{})
	t.restored = restored
	go func() {
		defer close(restored)
		if cleared.Wait(nil) == nil && browser != nil && browser.RestoreLayout != nil {
			ctx, cancel := context.WithTimeout(t.view.ctx, devtools.StepTimeout)
			defer cancel()
			browser.RestoreLayout(ctx, t.id)
		}
	}()
}

// isFitted reports whether the tab is still to get its own layout back. It needs the view's lock.
func (t *tab) isFitted() bool {
	select {
	case <-t.restored:
	default:
		if t.restored != nil {
			return true
		}
	}
	return t.layout != screenSize{}
}

// awaitOwnLayout returns once the page is put back, so that an agent's next command finds it so.
func (t *tab) awaitOwnLayout(ctx context.Context) {
	t.view.mu.Lock()
	restored := t.restored
	t.view.mu.Unlock()
	if restored == nil {
		return
	}
	select {
	case <-restored:
	case <-ctx.Done():
	}
}
