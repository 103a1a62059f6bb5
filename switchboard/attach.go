package switchboard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// probeAttached asks only the keeper, since a word to the browser itself would prompt its person.
func (b *Board) probeAttached(ctx context.Context, p *config.Profile) finding {
	keeper, running := b.KeeperDir(p).Running()
	if !running {
		err := fault.NoBrowser.Errorf("profile %q is not connected to your browser", p.Name)
		return finding{state: Stopped, err: fault.Advise(err, "%s asks you to allow that", fault.Run("start", p.Name))}
	}
	endpoint := devtools.Local(keeper.Port)
	version, err := endpoint.Version(ctx)
	if err != nil {
		return finding{state: Unreachable, err: fault.NoBrowser.Errorf("profile %q does not answer, perhaps because its browser is still asking you to allow the connection: %w", p.Name, err)}
	}
	return finding{state: Running, browser: &Browser{Endpoint: endpoint, Profile: p, Address: directAddress(p, endpoint, version), Info: version}}
}

// refusalPath is a file that exists while the person's last answer was not Allow.
func (b *Board) refusalPath(p *config.Profile) string {
	return filepath.Join(b.StateDir(p), "refused")
}

// attach connects to the person's own browser, which asks them first.
func (b *Board) attach(ctx context.Context, p *config.Profile) (*Browser, error) {
	unlock, err := atomicfile.Lock(ctx, b.refusalPath(p)) // so that callers who come together ask once
	if err != nil {
		return nil, err
	}
	defer unlock()
	if browser, err := b.ready(ctx, &Browser{Profile: p}); err == nil {
		return b.Connect(ctx, browser.Profile)
	} else if !errors.Is(err, errNotAttached) {
		return nil, err
	}
	if _, err := os.Stat(b.refusalPath(p)); err == nil && !b.PersonAsks {
		return nil, fault.NoBrowser.Errorf("the user did not allow bp to use %q, so bp does not ask again until they run `bp start %s` themselves", p.Name, p.Name)
	}
	if _, err := launcher.FindEveryday(p.Attach); err != nil {
		return nil, fmt.Errorf("profile %q: %w", p.Name, err)
	}
	if !launcher.PortIsFree(p.Port) {
		return nil, b.withFreePort(launcher.PortTaken(ctx, p.Port))
	}
	if err := b.askConsent(ctx, p); err != nil {
		return nil, fault.NoBrowser.Errorf("profile %q: %w", p.Name, err)
	}
	browser, err := b.Connect(ctx, p)
	if err == nil {
		browser.Attached = true
	}
	return browser, err
}

var errNotAttached = errors.New("it is not connected to your browser any more")

// askConsent starts the keeper, whose connection raises the browser's question. Anything but Allow counts as a refusal.
func (b *Board) askConsent(ctx context.Context, p *config.Profile) error {
	if err := atomicfile.WriteQuick(b.refusalPath(p), nil); err != nil {
		return err
	}
	b.Noticef("Your browser is asking whether to allow remote debugging. Choose Allow there, and bp and your CDP tools share that one connection.")
	_, err := b.startKeeper(ctx, control.Spec{Profile: p.Name, Dir: b.KeeperDir(p)}, nil)
	if err == nil {
		return os.Remove(b.refusalPath(p))
	}
	if ctx.Err() == nil {
		return err
	}
	_, _ = b.KeeperDir(p).End(context.WithoutCancel(ctx)) // a late Allow must not let in what nobody waits for
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return fault.Advise(errors.New("nobody answered the browser's question in time"), "%s gives you longer", fault.Retry("timeout", "5m"))
}
