package switchboard

import (
	"context"
	"sync"
	"time"

	"bp/switchboard/config"
)

// ListTimeout is how long a listing waits for a mute profile. All are probed at once.
const ListTimeout = 2 * time.Second

// Summary is a profile's row in a listing.
type Summary struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Active bool   `json:"active"`
	// Endpoint holds no secret. It is empty where the address is not the profile's browser.
	Endpoint string `json:"endpoint"`
	Error    string `json:"error"`
}

// Status is a profile in detail.
type Status struct {
	Summary
	PID         int    `json:"pid"`
	KeeperPID   int    `json:"keeper_pid"`
	Headless    bool   `json:"headless"`
	DataDir     string `json:"data_dir"`
	StartedByBP bool   `json:"started_by_bp"`
	Product     string `json:"browser"`
	// Changed names the members that a restart would apply.
	Changed []string `json:"needs_restart,omitempty"`

	Profile *config.Profile `json:"-"`
	// Browser is set if the profile can be used now.
	Browser *Browser `json:"-"`
	// Err says why it cannot.
	Err error `json:"-"`
}

// Status looks at one profile, for at most ListTimeout. It launches nothing.
func (b *Board) Status(ctx context.Context, p *config.Profile) Status {
	return b.status(ctx, p, b.Active())
}

func (b *Board) status(ctx context.Context, p *config.Profile, active string) Status {
	found := b.probe(ctx, p, ListTimeout)
	status := Status{
		Summary: Summary{Name: p.Name, State: found.state, Active: p.Name == active},
		PID:     found.instance.Process.PID, Headless: found.instance.Headless, StartedByBP: found.instance.StartedByBP,
		DataDir: b.loginsOf(p).runDir(), Changed: found.changed, Profile: p, Browser: found.browser, Err: found.err,
	}
	if keeper, running := b.Keeper(p).Dir().Running(); running {
		status.KeeperPID = keeper.Process.PID
	}
	if found.state == Stopped {
		status.Headless = wantsHeadless(p, AsConfigured)
	} else if found.err != nil {
		status.Error = found.err.Error()
	}
	if found.browser != nil {
		status.Endpoint, status.Product = found.browser.String(), found.browser.Info.Browser
	} else if endpoint := ConfiguredEndpoint(p); endpoint != nil && found.state != Foreign && !found.portLost {
		status.Endpoint = endpoint.String()
	}
	return status
}

// Known returns the config's profiles in order, then the path profiles that are active or may be running.
func (b *Board) Known() []*config.Profile {
	known := b.Config.Profiles[:len(b.Config.Profiles):len(b.Config.Profiles)]
	seen := map[string]bool{}
	names := []string{b.Active()}
	for _, launch := range b.launches() {
		if recorded, _ := launch.Recorded(); recorded.Process.Alive() {
			names = append(names, launch.Name)
		}
	}
	for _, name := range names {
		if config.IsPath(name) && !seen[name] {
			seen[name] = true
			if profile, err := b.pathProfile(name); err == nil && profile.IsPath {
				known = append(known, profile)
			}
		}
	}
	return known
}

// List looks at every known profile at once.
func (b *Board) List(ctx context.Context) []Status {
	profiles, active := b.Known(), b.Active()
	statuses := make([]Status, len(profiles))
	var probes sync.WaitGroup
	for i, profile := range profiles {
		probes.Go(func() { statuses[i] = b.status(ctx, profile, active) })
	}
	probes.Wait()
	return statuses
}
