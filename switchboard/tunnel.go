package switchboard

import (
	"context"
	"errors"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard/config"
)

// probeTunnel has the switchboard open the tunnel, and looks through it. A
// listing has its patience for all of that; others also wait for the tunnel.
func (b *Board) probeTunnel(ctx context.Context, p *config.Profile, patience time.Duration) finding {
	looking := patience <= ListTimeout
	if looking {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	for broken := 0; ; {
		tunnel, err := b.order(ctx, p, Order{Door: true, Tunnel: &TunnelOrder{Looking: looking, Broken: broken}})
		if err != nil {
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				err = fault.NoBrowser.Errorf("profile %q is unreachable: its tunnel has not opened yet", p.Name)
			}
			return finding{state: Unreachable, err: err}
		}
		probing, cancel := context.WithTimeout(ctx, patience)
		found := b.probeRemote(probing, p, devtools.Local(tunnel.Port))
		slow := probing.Err() != nil // others may be at work in the tunnel, so it stays
		cancel()
		switch {
		case found.browser != nil:
			found.browser.shown = devtools.Local(tunnel.Door).URL()
			return found
		case slow || found.state != Unreachable:
			return found
		case tunnel.Fresh || broken != 0:
			found.err = fault.NoBrowser.Errorf("profile %q is unreachable: its tunnel is open, but no browser answers at the other end; "+
				"bp never launches a remote browser, so start it there with --remote-debugging-port", p.Name)
			return found
		}
		broken = tunnel.Port // kubectl, for one, lives on after its pod has gone
	}
}
