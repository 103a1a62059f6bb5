package switchboard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/process"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// probeRemote asks the browser's own address, and opens no WebSocket.
func probeRemote(ctx context.Context, p *config.Profile) finding {
	browser := &Browser{Endpoint: ConfiguredEndpoint(p), Profile: p}
	state := Unchecked
	if !p.IsSocketOnly() {
		var err error
		if browser.Info, err = browser.Version(ctx); errors.Is(err, devtools.ErrApprovalMode) {
			return finding{state: Unchecked, err: RemoteError(p, err)}
		} else if err != nil {
			return finding{state: Unreachable, err: RemoteError(p, err)}
		}
		state = Running
	}
	browser.Address = directAddress(p, browser.Endpoint, browser.Info)
	return finding{state: state, browser: browser}
}

// RemoteError explains why a remote browser did not answer.
func RemoteError(p *config.Profile, err error) error {
	switch {
	case errors.Is(err, devtools.ErrApprovalMode):
		return fmt.Errorf("profile %q: %w", p.Name, err)
	case errors.Is(err, devtools.ErrNoListener):
		err = fmt.Errorf("%w; bp never launches a remote browser, so start it there with --remote-debugging-port", err)
	}
	return fault.NoBrowser.Errorf("profile %q is unreachable: %w", p.Name, err)
}

// probeTunnel has the keeper open the tunnel and look through it. A
// listing has its patience for all of that; others also wait for the tunnel.
func (b *Board) probeTunnel(ctx context.Context, p *config.Profile, patience time.Duration) finding {
	probe := control.Probe{Looking: patience <= ListTimeout, Patience: patience, Env: process.Environ()}
	if !probe.Looking {
		patience += b.Config.LaunchTimeout + devtools.StepTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var probed control.Probed
	keeper, err := b.Keeper(p).askAny(ctx, launcher.Instance{}, control.ProbePath, probe, &probed)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return finding{state: Unreachable, err: fault.NoBrowser.Errorf("profile %q is unreachable: its tunnel has not opened yet", p.Name)}
	case err != nil:
		return finding{state: Unreachable, err: err}
	case probed.InApprovalMode:
		return finding{state: Unchecked, err: probed.Error.Err()}
	case probed.Error.Err() != nil:
		return finding{state: Unreachable, err: probed.Error.Err()}
	}
	endpoint := devtools.Local(keeper.Port)
	browser := &Browser{Endpoint: endpoint, Profile: p, Address: relayed(endpoint.URL()), Info: probed.Version}
	browser.Info.WebSocketURL, browser.Info.BrowserID = browser.Address.Socket, probed.BrowserID
	return finding{state: Running, browser: browser}
}
