package switchboard

import (
	"context"
	"errors"
	"time"

	"bp/devtools"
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
	if p.HasTunnel() {
		return b.probeTunnel(ctx, p, patience)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if p.IsAttached() {
		return everyday{b, p}.probe(ctx)
	}
	if p.IsRemote() {
		return probeRemote(ctx, p)
	}
	if p.Port == 0 { // a path that was never started
		return finding{state: Stopped, err: b.Local(p).StoppedError()}
	}
	status := b.Local(p).Inspect(ctx)
	if _, taken := errors.AsType[*launcher.PortTakenError](status.Err); taken && p.IsPath { // it gets another port when it starts
		return finding{state: Stopped, err: b.Local(p).StoppedError(), portLost: true}
	}
	status.Err = b.withFreePort(p, status.Err)
	return localFinding(p, status)
}

func localFinding(p *config.Profile, status launcher.Status) finding {
	found := finding{state: status.State, err: status.Err, instance: status.Instance, changed: status.Changed}
	if status.State == Running {
		endpoint := devtools.Local(status.Instance.Port)
		found.browser = &Browser{Endpoint: endpoint, Profile: p, Address: directAddress(p, endpoint, status.Version), Info: status.Version, Instance: status.Instance}
		found.changed = ChangedMembers(p, status)
	}
	return found
}

// ChangedMembers names the members of a running local profile that a restart would apply.
func ChangedMembers(p *config.Profile, status launcher.Status) []string {
	if p.Headless != nil && *p.Headless != status.Instance.Headless && status.Instance.StartedByBP {
		return append(status.Changed, "headless")
	}
	return status.Changed
}

// ConfiguredEndpoint is where the config says that a browser listens, or nil if it does not say.
func ConfiguredEndpoint(p *config.Profile) *devtools.Endpoint {
	switch {
	case p.Err != nil:
		return nil
	case p.URL != nil:
		return p.URL
	case p.Host != "":
		return devtools.At(p.Host, p.Port)
	case p.HasTunnel() || p.Port == 0:
		return nil
	}
	return devtools.Local(p.Port)
}
