package switchboard

import (
	"context"
	"fmt"

	"bp/internal/fault"
	"bp/switchboard/config"
)

// LockStopped fails if bp has a browser running for the profile, and keeps it from starting one.
func (b *Board) LockStopped(ctx context.Context, p *config.Profile) (unlock func(), err error) {
	if !p.IsRemote() {
		b.Status(ctx, p) // rebuilds a lost launch record
	}
	unlockKeep, err := b.loginsOf(p).lock(ctx) // or a start could bring back the state that it has already read
	if err != nil {
		return nil, err
	}
	local := b.Local(p)
	unlockLaunch, err := local.Lock(ctx)
	if err != nil {
		unlockKeep()
		return nil, err
	}
	unlock = func() {
		unlockLaunch()
		unlockKeep()
	}
	if recorded, _ := local.Recorded(); recorded.StartedByBP && recorded.Process.Alive() || local.IsLaunching() {
		unlock()
		return nil, fault.Advise(fmt.Errorf("the browser of %q is running", p.Name), "run %s first", fault.Run("stop", p.Name))
	}
	return unlock, nil
}
