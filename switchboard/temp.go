package switchboard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"bp/launcher/datadir"
	"bp/switchboard/active"
	"bp/switchboard/change"
	"bp/switchboard/config"
)

// DropTemp deletes a stopped temporary profile: its data, its state and its entry in the config.
func (b *Board) DropTemp(ctx context.Context, p *config.Profile) error {
	unlock, err := b.LockStopped(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	// The logins go first, since that also works on a full disk.
	if err := datadir.Discard(p.DataDir); err != nil {
		return fmt.Errorf("cannot delete the data of the temporary profile %q: %w", p.Name, err)
	}
	_, err = b.Apply(ctx, func(now *config.Config, begin func(change.Change) error) (*config.Config, error) {
		current := now.Find(p.Name)
		if current != nil && !current.Temp { // another profile has the name by now
			return now, nil
		}
		if err := errors.Join(begin(change.Change{Name: p.Name}), active.In(b.Config.Paths).Rename(ctx, p.Name, "")); err != nil || current == nil {
			return now, err
		}
		return now.WithoutProfile(p.Name)
	})
	return err
}

// DropEndedTemps drops each temporary profile whose browser has crashed or quit, or that has
// lain stopped for as long as it may be idle. It returns the board as it is then. A failure is left for the next call.
func (b *Board) DropEndedTemps() *Board {
	for _, p := range b.Config.Profiles {
		if !p.Temp || p.Err != nil || !b.hasEnded(p) {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), change.Patience)
		_ = b.DropTemp(ctx, p)
		cancel()
		if loaded, err := config.Load(b.Config.Paths); err == nil {
			b = b.With(loaded)
		}
	}
	return b
}

// hasEnded spares a browser that bp has asked to quit, since it may be restarting.
func (b *Board) hasEnded(p *config.Profile) bool {
	recorded, _ := b.Local(p).Recorded()
	if recorded.Process.Alive() {
		return false
	}
	state, err := os.Stat(b.StateDir(p))
	return recorded.BrowserID != "" && !recorded.Closing || err == nil && time.Since(state.ModTime()) > max(p.IdleStop, config.TempIdleStop)
}

// StopForNow is Stop, but a temporary profile stays.
func (b *Board) StopForNow(ctx context.Context, p *config.Profile) error {
	lasting := *p
	lasting.Temp = false
	_, err := b.Stop(ctx, &lasting)
	return err
}
