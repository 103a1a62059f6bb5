package launcher

import (
	"context"

	"bp/devtools"
)

// fitViewport sizes a tab's window so that its page has the wanted size, and
// returns how much larger the window came out.
func fitViewport(ctx context.Context, endpoint *devtools.Endpoint, tab devtools.Target, viewport Size) (frame Size, err error) {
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
