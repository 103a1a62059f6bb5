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

// everyday is the person's own browser, behind a profile with "attach".
type everyday struct {
	board   *Board
	profile *config.Profile
}

func (e everyday) keeper() KeeperLink { return e.board.Keeper(e.profile) }

// probe asks only the keeper, since a word to the browser itself would prompt its person.
func (e everyday) probe(ctx context.Context) finding {
	p := e.profile
	keeper, running := e.keeper().Dir().Running()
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
func (e everyday) refusalPath() string {
	return filepath.Join(e.board.StateDir(e.profile), "refused")
}

// attach connects to the person's own browser, which asks them first.
func (e everyday) attach(ctx context.Context) (*Browser, error) {
	p := e.profile
	unlock, err := atomicfile.Lock(ctx, e.refusalPath()) // so that callers who come together ask once
	if err != nil {
		return nil, err
	}
	defer unlock()
	if browser, err := e.keeper().ready(ctx, &Browser{Profile: p}); err == nil {
		return e.board.Connect(ctx, browser.Profile)
	} else if !errors.Is(err, errNotAttached) {
		return nil, err
	}
	if _, err := os.Stat(e.refusalPath()); err == nil && !e.board.PersonAsks {
		return nil, fault.NoBrowser.Errorf("the user did not allow bp to use %q, so bp does not ask again until they run `bp start %s` themselves", p.Name, p.Name)
	}
	if _, err := launcher.FindEveryday(p.Attach); err != nil {
		return nil, fmt.Errorf("profile %q: %w", p.Name, err)
	}
	if !launcher.PortIsFree(p.Port) {
		return nil, e.board.withFreePort(p, launcher.PortTaken(ctx, p.Port))
	}
	if err := e.askConsent(ctx); err != nil {
		return nil, fault.NoBrowser.Errorf("profile %q: %w", p.Name, err)
	}
	browser, err := e.board.Connect(ctx, p)
	if err == nil {
		browser.Attached = true
	}
	return browser, err
}

var errNotAttached = errors.New("it is not connected to your browser any more")

// askConsent starts the keeper, whose connection raises the browser's question. Anything but Allow counts as a refusal.
func (e everyday) askConsent(ctx context.Context) error {
	if err := atomicfile.WriteQuick(e.refusalPath(), nil); err != nil {
		return err
	}
	e.board.Noticef("Your browser is asking whether to allow remote debugging. Choose Allow there, and bp and your CDP tools share that one connection.")
	_, err := e.keeper().start(ctx, control.Spec{Profile: e.profile.Name, Dir: e.keeper().Dir()}, nil)
	if err == nil {
		return os.Remove(e.refusalPath())
	}
	if ctx.Err() == nil {
		return err
	}
	_, _ = e.keeper().Dir().End(context.WithoutCancel(ctx)) // a late Allow must not let in what nobody waits for
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return fault.Advise(errors.New("nobody answered the browser's question in time"), "%s gives you longer", fault.Retry("timeout", "5m"))
}
