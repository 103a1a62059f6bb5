package switchboard

import (
	"context"
	"fmt"

	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
)

// NeedsHold reports whether a profile has options that last only as long as a CDP connection.
func NeedsHold(p *config.Profile) bool {
	return len(p.Headers) > 0 || p.ProxyUser != nil
}

// ready returns the browser once no killed command's tab is left in it, and the switchboard has put such options in force.
func (b *Board) ready(ctx context.Context, browser *Browser) (*Browser, error) {
	p := browser.Profile
	browser.TendScratchTabs(ctx, b.scratchDir(p))
	if !NeedsHold(p) {
		if browser.Launched && p.Variables != nil && b.hasServer() { // or it would go on with the last run's values
			_, _ = b.order(ctx, p, Order{Launched: true}) // the next command that needs it reports a failure
		}
		return browser, nil
	}
	if browser.SocketOnly() {
		return nil, fault.Usage.Errorf(`profile %q: "headers" cannot be applied through a ws(s) url, where each connection may get a browser of its own; remove them, or use an http(s) url`, p.Name)
	}
	if _, err := b.order(ctx, p, Order{Hold: true, Launched: browser.Launched}); err != nil {
		return nil, fmt.Errorf("cannot apply the headers or proxy credentials of %q: %w", p.Name, err)
	}
	return browser, nil
}

// Reach is Connect without the hold, for the switchboard that is about to make it.
func (b *Board) Reach(ctx context.Context, p *config.Profile) (*Browser, error) {
	found := b.probe(ctx, p, launcher.ProbeTimeout)
	return found.browser, found.err
}
