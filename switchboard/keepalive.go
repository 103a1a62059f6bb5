package switchboard

import (
	"context"
	"os"
	"path/filepath"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/switchboard/config"
)

// stoppedMarkPath is a file that exists while a keep_alive profile is stopped on purpose.
func (b *Board) stoppedMarkPath(p *config.Profile) string {
	return filepath.Join(b.StateDir(p), "stopped")
}

// intend notes that a keep_alive profile is about to be started or stopped on
// purpose, and keeps KeepAlive waiting until done is called.
func (b *Board) intend(ctx context.Context, p *config.Profile, to State) (done func(), err error) {
	// The switchboard starts a browser for its health check too. A profile that
	// lacks a ${VAR} here is read only in part, and may be valid there.
	if !p.KeepAlive && p.Health == nil && p.Err == nil {
		if to == Running {
			b.ClearStoppedMark(p) // from when it had such a member, which it may get again
		}
		return func() {}, nil
	}
	if done, err = atomicfile.Lock(ctx, b.stoppedMarkPath(p)); err != nil {
		return nil, err
	}
	if to == Running {
		b.ClearStoppedMark(p)
	} else if err := atomicfile.WriteQuick(b.stoppedMarkPath(p), nil); err != nil {
		// A full disk must not keep a browser from stopping, since `bp clean` needs that.
		b.Noticef("`bp serve` may start %q again: %v.", p.Name, err)
	}
	return done, nil
}

// markAllStopped stops KeepAlive from starting any profile, also one that has just crashed.
func (b *Board) markAllStopped(ctx context.Context) error {
	for _, p := range b.Config.Profiles {
		done, err := b.intend(ctx, p, Stopped)
		if err != nil {
			return err
		}
		done()
	}
	return nil
}

// StoppedByUser reports whether a profile was stopped on purpose. A remote one never is, and no start would clear its mark.
func (b *Board) StoppedByUser(p *config.Profile) bool {
	_, err := os.Stat(b.stoppedMarkPath(p))
	return err == nil && !p.IsRemote()
}

// ClearStoppedMark lets KeepAlive start a profile that was stopped on purpose.
func (b *Board) ClearStoppedMark(p *config.Profile) {
	_ = os.Remove(b.stoppedMarkPath(p))
}

// KeepAlive is Start, unless the user has stopped the profile: it then returns nil.
func (b *Board) KeepAlive(ctx context.Context, p *config.Profile) (*Browser, error) {
	unlock, err := atomicfile.Lock(ctx, b.stoppedMarkPath(p))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b.StoppedByUser(p) {
		return nil, nil
	}
	locked := *p
	locked.KeepAlive, locked.Health = false, nil // or Start would wait for the lock too
	return b.Placing(devtools.Unfocused).Start(ctx, &locked, AsConfigured)
}
