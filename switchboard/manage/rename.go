package manage

import (
	"context"
	"errors"
	"fmt"
	"os"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/change"
	"bp/switchboard/config"
)

// Rename moves a profile's config entry, logins, state and active mark to a new name, and restarts a running browser.
// It returns a board that knows the new name.
func Rename(ctx context.Context, b *switchboard.Board, p *config.Profile, name string) (*switchboard.Board, error) {
	if p.IsPath {
		return nil, notInConfig(p)
	}
	if p.Temp {
		return nil, staysTemporary(p)
	}
	planned, err := b.Config.WithName(p.Name, name)
	if err == nil {
		err = checkDestination(p, planned.Find(name))
	}
	if err != nil {
		return nil, err
	}
	var before switchboard.Status
	if p.IsRemote() {
		if _, err := b.Keeper(p).Dir().End(ctx); err != nil {
			return nil, fmt.Errorf("nothing was renamed: %w", err)
		}
	} else {
		if before = b.Status(ctx, p); before.PID != 0 {
			if p.Keep == config.KeepNothing {
				err := fmt.Errorf("%q keeps nothing, so the restart would end its logins", p.Name)
				return nil, fault.Advise(err, "run %s first", fault.Run("stop", p.Name))
			}
			if _, err := b.Stop(ctx, p); err != nil {
				return nil, fmt.Errorf("nothing was renamed: %w", err)
			}
		}
	}
	renamed, err := renameStopped(ctx, b, p, name)
	if err != nil {
		if now, loadErr := b.Reload(); loadErr == nil && now.Config.Find(p.Name) != nil && before.PID != 0 {
			_, startErr := now.Start(ctx, p, modeOf(before))
			err = errors.Join(err, startErr)
		}
		return nil, err
	}
	return renamed, restart(ctx, renamed, renamed.Config.Find(name), before)
}

func renameStopped(ctx context.Context, b *switchboard.Board, p *config.Profile, name string) (*switchboard.Board, error) {
	lock := lockFolder
	if p.IsRemote() {
		lock = func(ctx context.Context, b *switchboard.Board, p *config.Profile) (func(), error) {
			return b.LockStopped(ctx, p)
		}
	}
	unlock, err := lock(ctx, b, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return b.Apply(ctx, func(now *config.Config, begin func(change.Change) error) (*config.Config, error) {
		after, err := now.WithName(p.Name, name)
		if err != nil {
			return nil, err
		}
		old, renamed := now.Find(p.Name), after.Find(name)
		if err := checkDestination(old, renamed); err != nil {
			return nil, err
		}
		change := change.Change{Name: name, OldName: old.Name}
		if old.DataDir != renamed.DataDir {
			change.OldDataDir, change.DataDir = old.DataDir, renamed.DataDir
		}
		if datadir.Key(old.Name) != datadir.Key(name) {
			if err := clearName(b, renamed); err != nil {
				return nil, err
			}
		}
		return after, begin(change)
	})
}

// checkDestination refuses to put a profile on a folder that holds other logins.
func checkDestination(old, p *config.Profile) error {
	if p.IsRemote() || old != nil && datadir.Key(old.DataDir) == datadir.Key(p.DataDir) {
		return nil
	}
	used, err := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory)
	if used {
		err = fault.Usage.Errorf("%s holds the logins of an earlier profile", p.DataDir)
		return fault.Advise(err, "choose another name, or delete them with %s", fault.Run("reset", plaintext.ShellWord(p.DataDir)))
	}
	return err
}

// clearName deletes what an earlier profile of the same name has left: its state, and an empty data folder.
func clearName(b *switchboard.Board, p *config.Profile) error {
	if recorded, _ := b.Local(p).Recorded(); recorded.Process.Alive() {
		err := fmt.Errorf("the browser of an earlier profile named %q is still running", p.Name)
		return fault.Advise(err, "run %s first", fault.Run("stop").With("all", ""))
	}
	if p.DefaultDataDir {
		_ = os.Remove(p.DataDir)
	}
	return os.RemoveAll(b.StateDir(p))
}
