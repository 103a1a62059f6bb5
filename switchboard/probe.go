package switchboard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
)

// State is what a look at a profile found.
type State = launcher.State

// The states of a profile.
const (
	Running           = launcher.Running
	Stopped           = launcher.Stopped
	Unreachable       = launcher.Unreachable
	Foreign           = launcher.Foreign
	Unchecked   State = "unchecked" // looking could cost money or prompt someone
	Invalid     State = "invalid"
)

// finding is the result of one look at a profile. Exactly one of browser and err is set.
type finding struct {
	state    State
	browser  *Browser
	err      error
	instance launcher.Instance
	changed  []string
	portLost bool // a stopped path profile's port is another program's now
}

func (b *Board) probe(ctx context.Context, p *config.Profile, patience time.Duration) finding {
	if p.Err != nil {
		return finding{state: Invalid, err: p.Err}
	}
	if p.SSH != "" || p.Tunnel != nil {
		return b.probeTunnel(ctx, p, patience)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if p.IsRemote() {
		return b.probeRemote(ctx, p, configuredEndpoint(p))
	}
	if p.Port == 0 { // a path that was never started
		return finding{state: Stopped, err: b.Local(p).StoppedError()}
	}
	status := b.Local(p).Inspect(ctx)
	if _, taken := errors.AsType[*launcher.PortTakenError](status.Err); taken && p.IsPath { // it gets another port when it starts
		return finding{state: Stopped, err: b.Local(p).StoppedError(), portLost: true}
	}
	status.Err = b.withFreePort(status.Err)
	return localFinding(p, status)
}

func localFinding(p *config.Profile, status launcher.Status) finding {
	found := finding{state: status.State, err: status.Err, instance: status.Instance, changed: status.Changed}
	if status.State == Running {
		found.browser = &Browser{Endpoint: devtools.Local(status.Instance.Port), Profile: p, Info: status.Version, Instance: status.Instance}
		if p.Headless != nil && *p.Headless != status.Instance.Headless && status.Instance.StartedByBP {
			found.changed = append(found.changed, "headless")
		}
	}
	return found
}

func (*Board) probeRemote(ctx context.Context, p *config.Profile, endpoint *devtools.Endpoint) finding {
	browser := &Browser{Endpoint: endpoint, Profile: p}
	if endpoint.SocketOnly() {
		return finding{state: Unchecked, browser: browser}
	}
	var err error
	browser.Info, err = endpoint.Version(ctx)
	switch {
	case err == nil:
		return finding{state: Running, browser: browser}
	case errors.Is(err, devtools.ErrApprovalMode):
		return finding{state: Unchecked, err: fmt.Errorf("profile %q: %w", p.Name, err)}
	case errors.Is(err, devtools.ErrNoListener):
		err = fmt.Errorf("%w; bp never launches a remote browser, so start it there with --remote-debugging-port", err)
	}
	return finding{state: Unreachable, err: fault.NoBrowser.Errorf("profile %q is unreachable: %w", p.Name, err)}
}

// configuredEndpoint is where the config says that a browser listens, or nil if it does not say.
func configuredEndpoint(p *config.Profile) *devtools.Endpoint {
	switch {
	case p.Err != nil:
		return nil
	case p.URL != nil:
		return p.URL
	case p.Host != "":
		return devtools.At(p.Host, p.Port)
	case p.IsRemote() || p.Port == 0:
		return nil
	}
	return devtools.Local(p.Port)
}
