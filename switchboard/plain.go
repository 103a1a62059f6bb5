package switchboard

import (
	"context"

	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
)

// OpenPlain stops a profile's browser if it runs, and opens an address in a window that nothing can drive.
func (b *Board) OpenPlain(ctx context.Context, p *config.Profile, address string) (*launcher.PlainWindow, error) {
	switch {
	case p.IsRemote():
		return nil, fault.Usage.Errorf("profile %q is not a browser that bp starts, so bp cannot start it without debugging; leave out --plain", p.Name)
	case keepOf(p) == config.KeepNothing:
		return nil, fault.Usage.Errorf(`profile %q keeps nothing, so the login would end with the window; change its "keep"`, p.Name)
	case len(p.Launch.Allow) > 0:
		return nil, fault.Usage.Errorf(`"allow" cannot be enforced in a window with no debugging connection; sign in to another profile and clone that, or leave out --plain`)
	case NeedsInterception(p):
		return nil, fault.Usage.Errorf("the headers or proxy credentials of %q need a debugging connection; leave out --plain", p.Name)
	case !launcher.HasDisplay():
		return nil, launcher.ErrNoDisplay
	}
	if b.loginsOf(p).hasImport() { // loaded later, it would replace what the person signs in to
		if _, err := b.Start(ctx, p, AsConfigured); err != nil {
			return nil, err
		}
	}
	if err := b.StopForNow(ctx, p); err != nil {
		return nil, err
	}
	if err := b.loginsOf(p).check(); err != nil {
		return nil, err
	}
	if err := claimKeptFolder(p); err != nil {
		return nil, err
	}
	return b.Local(p).OpenPlain(ctx, address)
}
