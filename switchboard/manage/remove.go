package manage

import (
	"context"
	"errors"
	"fmt"
	"os"

	"bp/internal/fault"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
)

// CheckRemove fails where Remove would refuse, so that nobody is asked in vain.
func CheckRemove(ctx context.Context, b *switchboard.Board, p *config.Profile, purge bool) error {
	unlock, err := lockRemovable(ctx, b, p, purge)
	if err == nil {
		unlock()
	}
	return err
}

// Remove takes a stopped profile, valid or not, out of the config. With purge,
// for which the caller must have the user's consent, it deletes its data too.
func Remove(ctx context.Context, b *switchboard.Board, p *config.Profile, purge bool) (freed int64, err error) {
	if p.Temp && p.Err == nil {
		return datadir.Size(p.DataDir), b.DropTemp(ctx, p)
	}
	unlock, err := lockRemovable(ctx, b, p, purge)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if _, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) { return now.WithoutProfile(p.Name) }); err != nil {
		return 0, err
	}
	if b.Active() == p.Name {
		if _, err = b.Disconnect(ctx); err == nil {
			b.Noticef("No profile is active now.")
		}
	}
	if last, _ := lastrun.Read(b.StateDir(p)); !purge && !p.IsRemote() && config.CheckName(p.Name) == nil {
		last.Removed = true // so that a profile that gets its port is not taken for this one, renamed
		err = errors.Join(err, last.Write(b.StateDir(p)))
	}
	if purge && !p.IsRemote() {
		marker, _ := datadir.ReadMarker(p.DataDir)
		var eraseErr error
		if freed, eraseErr = erase(b, p); eraseErr == nil && (marker.CreatedByBP || p.DefaultDataDir) {
			// Neither call can take anything but an empty folder, or the link to one.
			_ = os.Remove(datadir.Resolve(p.DataDir))
			_ = os.Remove(p.DataDir)
		}
		err = errors.Join(err, eraseErr)
	}
	if err != nil {
		return freed, fmt.Errorf("profile %q has left the config, but: %w", p.Name, err)
	}
	return freed, nil
}

func lockRemovable(ctx context.Context, b *switchboard.Board, p *config.Profile, purge bool) (unlock func(), err error) {
	switch {
	case p.IsPath:
		return nil, fault.Usage.Errorf("%s is a data folder, which the config does not name; `bp reset` empties it", p.Name)
	case purge && p.Err != nil:
		return nil, fmt.Errorf("%w\nbp cannot be sure which data is an invalid profile's; correct it, or leave out --purge", p.Err)
	case purge && !p.IsRemote():
		return lockErasable(ctx, b, p)
	}
	return b.LockStopped(ctx, p)
}
