package switchboard

import (
	"context"
	"os"
	"path/filepath"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/switchboard/config"
)

// StopMark is a file that exists while a profile is stopped on purpose, so that `bp serve` leaves it stopped.
type StopMark struct {
	board   *Board
	profile *config.Profile
}

// StopMark returns a profile's mark, whether or not it is set.
func (b *Board) StopMark(p *config.Profile) StopMark { return StopMark{b, p} }

func (m StopMark) path() string {
	return filepath.Join(m.board.StateDir(m.profile), "stopped")
}

// intend notes that a keep_alive profile is about to be started or stopped on
// purpose, and keeps KeepAlive waiting until done is called.
func (m StopMark) intend(ctx context.Context, to State) (done func(), err error) {
	p := m.profile
	// The switchboard starts a browser for its health check too. A profile that
	// lacks a ${VAR} here is read only in part, and may be valid there.
	if !p.KeepAlive && p.Health == nil && p.Err == nil {
		if to == Running {
			m.Clear() // from when it had such a member, which it may get again
		}
		return func() {}, nil
	}
	if done, err = atomicfile.Lock(ctx, m.path()); err != nil {
		return nil, err
	}
	if to == Running {
		m.Clear()
	} else if err := atomicfile.WriteQuick(m.path(), nil); err != nil {
		// A full disk must not keep a browser from stopping, since `bp clean` needs that.
		m.board.Noticef("`bp serve` may start %q again: %v.", p.Name, err)
	}
	return done, nil
}

// IsSet reports whether a profile was stopped on purpose. A remote one never is, and no start would clear its mark.
func (m StopMark) IsSet() bool {
	_, err := os.Stat(m.path())
	return err == nil && !m.profile.IsRemote()
}

// Clear lets KeepAlive start a profile that was stopped on purpose.
func (m StopMark) Clear() {
	_ = os.Remove(m.path())
}

// markAllStopped stops KeepAlive from starting any profile, also one that has just crashed.
func (b *Board) markAllStopped(ctx context.Context) error {
	for _, p := range b.Config.Profiles {
		done, err := b.StopMark(p).intend(ctx, Stopped)
		if err != nil {
			return err
		}
		done()
	}
	return nil
}

// KeepAlive is Start, unless the user has stopped the profile: it then returns nil.
func (b *Board) KeepAlive(ctx context.Context, p *config.Profile) (*Browser, error) {
	unlock, err := atomicfile.Lock(ctx, b.StopMark(p).path())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b.StopMark(p).IsSet() {
		return nil, nil
	}
	locked := *p
	locked.KeepAlive, locked.Health = false, nil // or Start would wait for the lock too
	return b.Placing(devtools.Unfocused).Start(ctx, &locked, AsConfigured)
}
