package launcher

import (
	"context"
	"time"

	"bp/devtools"
)

const newTabPage = "chrome://newtab/"

// openFirstTab returns once the new browser has a tab.
func (p plan) openFirstTab(ctx context.Context, endpoint *devtools.Endpoint) error {
	if p.debugging == byPort {
		return awaitFirstTab(ctx, endpoint)
	}
	if p.headless {
		_, err := endpoint.OpenTab(ctx, devtools.BlankPage)
		return err
	}
	opened, err := endpoint.OpenTab(ctx, newTabPage)
	if err != nil {
		return err
	}
	// The first window brings back the old ones, and then it is not needed.
	tabs, err := endpoint.Tabs(ctx)
	if err != nil || len(tabs) < 2 {
		return err
	}
	return endpoint.CloseTabs(ctx, opened.ID)
}

// awaitFirstTab waits for the browser's own first tab, and opens one if none comes.
func awaitFirstTab(ctx context.Context, endpoint *devtools.Endpoint) error {
	for giveUp := time.Now().Add(3 * time.Second); time.Now().Before(giveUp); time.Sleep(2 * time.Millisecond) {
		if tabs, err := endpoint.Tabs(ctx); err != nil || len(tabs) > 0 {
			return err
		}
	}
	_, err := endpoint.OpenTab(ctx, devtools.BlankPage)
	return err
}
