package launcher

import (
	"cmp"
	"context"

	"bp/devtools"
)

// fitViewport sizes the window so that its pages have the wanted size, and
// returns how much larger the window came out.
func fitViewport(ctx context.Context, endpoint *devtools.Endpoint, viewport Size) (frame Size, err error) {
	// The first tab may be shorter than the others, by a bar that warns of a flag.
	tab, err := endpoint.OpenTab(ctx, devtools.BlankPage)
	if err != nil {
		return frame, err
	}
	defer func() { err = cmp.Or(err, endpoint.CloseTabs(ctx, tab.ID)) }()
	browser, err := endpoint.DialBrowser(ctx)
	if err != nil {
		return frame, err
	}
	defer browser.Close()
	var window struct {
		WindowID int  `json:"windowId"`
		Bounds   Size `json:"bounds"`
	}
	ofTab := map[string]any{"targetId": tab.ID}
	if err := browser.Call(ctx, "Browser.getWindowForTarget", ofTab, &window); err != nil {
		return frame, err
	}
	size := map[string]any{"windowId": window.WindowID, "width": viewport.Width, "height": viewport.Height}
	if err := browser.Call(ctx, "Browser.setContentsSize", size, nil); err != nil {
		return frame, err
	}
	err = browser.Call(ctx, "Browser.getWindowForTarget", ofTab, &window)
	return Size{Width: max(0, window.Bounds.Width-viewport.Width), Height: max(0, window.Bounds.Height-viewport.Height)}, err
}
