package launcher

import (
	"context"
	"time"

	"bp/devtools"
	"bp/launcher/datadir"
)

// Desktop is nil for a browser with no windows.
func (i Instance) Desktop() *devtools.Desktop {
	if i.Headless {
		return nil
	}
	return desktopOf(i.DataDir, i.Options)
}

func desktopOf(dataDir string, options Options) *devtools.Desktop {
	return &devtools.Desktop{
		RestoreOutOfSight: func() { datadir.RestoreOutOfSight(dataDir, options.profileDirectory()) },
		SelectedTab:       func() int { return datadir.SelectedTab(dataDir, options.profileDirectory()) },
	}
}

// openFirstTab returns once the new browser has a tab.
func (p plan) openFirstTab(ctx context.Context, endpoint *devtools.Endpoint) error {
	switch {
	case !p.headless && p.Placement == devtools.Minimized && p.Options.Viewport != (Size{}):
		return endpoint.OpenFirstWindow(ctx, devtools.Unfocused) // a minimized window cannot be sized
	case !p.headless:
		return endpoint.OpenFirstWindow(ctx, p.Placement)
	case p.debugging == byPort:
		return awaitFirstTab(ctx, endpoint)
	}
	_, err := endpoint.OpenTab(ctx, devtools.BlankPage)
	return err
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
