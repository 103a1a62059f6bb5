package launcher

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
)

// fitViewport sizes the window so that its pages have the wanted size, and
// returns how much larger the window came out.
func (p plan) fitViewport(ctx context.Context, endpoint *devtools.Endpoint) (frame Size, err error) {
	if p.headless {
		// The first tab may be shorter than the others, by a bar that warns of a flag.
		tab, err := endpoint.OpenTab(ctx, devtools.BlankPage)
		if err != nil {
			return frame, err
		}
		frame, err = p.fitWindowOf(ctx, endpoint, tab.ID)
		return frame, errors.Join(err, endpoint.CloseTabs(ctx, tab.ID))
	}
	err = errors.New("it has no window")
	// Of the restored windows, those that are minimized cannot be sized.
	tabs, _ := endpoint.Tabs(ctx)
	for i := 0; i < len(tabs) && err != nil; i++ {
		frame, err = p.fitWindowOf(ctx, endpoint, tabs[i].ID)
	}
	return frame, err
}

func (p plan) fitWindowOf(ctx context.Context, endpoint *devtools.Endpoint, tab string) (frame Size, err error) {
	conn, err := endpoint.DialBrowser(ctx)
	if err != nil {
		return frame, err
	}
	defer conn.Close()
	var window struct {
		WindowID browser.WindowID `json:"windowId"`
		Bounds   Size             `json:"bounds"`
	}
	ofTab := browser.NewGetWindowForTargetArgs().SetTargetID(target.ID(tab))
	if err := conn.Call(ctx, "Browser.getWindowForTarget", ofTab, &window); err != nil {
		return frame, err
	}
	viewport := p.Options.Viewport
	size := map[string]any{"windowId": window.WindowID, "width": viewport.Width, "height": viewport.Height}
	if err := conn.Call(ctx, "Browser.setContentsSize", size, nil); err != nil {
		return frame, err
	}
	if err := conn.Call(ctx, "Browser.getWindowForTarget", ofTab, &window); err != nil {
		return frame, err
	}
	if !p.headless && p.Placement == devtools.Minimized {
		minimize := browser.NewSetWindowBoundsArgs(window.WindowID, browser.Bounds{WindowState: browser.WindowStateMinimized})
		err = conn.Call(ctx, "Browser.setWindowBounds", minimize, nil)
	}
	return Size{Width: max(0, window.Bounds.Width-viewport.Width), Height: max(0, window.Bounds.Height-viewport.Height)}, err
}
