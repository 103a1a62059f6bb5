package manage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bp/internal/fault"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
)

// Clean deletes a stopped profile's caches, and keeps its logins.
func Clean(ctx context.Context, b *switchboard.Board, p *config.Profile) (freed int64, err error) {
	unlock, err := lockFolder(ctx, b, p)
	if err != nil {
		return 0, err
	}
	defer unlock()
	return freeEach(folders(b, p), func(dir string) (int64, error) {
		if used, err := datadir.IsUsed(dir, p.Launch.ProfileDirectory); !used {
			return 0, err
		}
		return datadir.Clean(dir)
	})
}

// folders lists where a profile's browser may have run, under this "keep" or an earlier one. The data folder comes last, as it can hold another.
func folders(b *switchboard.Board, p *config.Profile) (dirs []string) {
	for _, keep := range []config.Keep{config.KeepNothing, config.KeepState} {
		other := *p
		other.Keep, other.IsPath = keep, false
		if _, err := os.Lstat(b.Local(&other).DataDir); err == nil {
			dirs = append(dirs, b.Local(&other).DataDir)
		}
	}
	return append(dirs, p.DataDir)
}

func freeEach(dirs []string, free func(dir string) (int64, error)) (total int64, err error) {
	for _, dir := range dirs {
		freed, err := free(dir)
		if total += freed; err != nil {
			return total, err
		}
	}
	return total, nil
}

// CheckReset fails where Reset would refuse, so that nobody is asked in vain.
func CheckReset(ctx context.Context, b *switchboard.Board, p *config.Profile) error {
	unlock, err := lockErasable(ctx, b, p)
	if err == nil {
		unlock()
	}
	return err
}

// Reset deletes all of a stopped profile's data, logins included. The caller must have the user's consent.
func Reset(ctx context.Context, b *switchboard.Board, p *config.Profile) (freed int64, err error) {
	unlock, err := lockErasable(ctx, b, p)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if freed, err = erase(b, p); err != nil || p.IsPath {
		return freed, err
	}
	return freed, lastrun.Of(b.Config, p).Write(b.StateDir(p)) // it is empty on purpose
}

// erase also empties the state folder, but for its locks and what says where and whether the profile runs.
func erase(b *switchboard.Board, p *config.Profile) (freed int64, err error) {
	// The temporary folders are erased first, since a confined browser's are links to elsewhere.
	dirs := slices.DeleteFunc(folders(b, p), func(dir string) bool { return dir != p.DataDir && datadir.CheckErasable(dir) != nil })
	if freed, err = freeEach(dirs, datadir.Erase); err != nil {
		return freed, err
	}
	entries, _ := os.ReadDir(b.StateDir(p))
	for _, entry := range entries {
		path := filepath.Join(b.StateDir(p), entry.Name())
		if !strings.HasSuffix(path, ".lock") && entry.Name() != "port" && entry.Name() != "stopped" {
			freed += datadir.Size(path)
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return freed, err
}

// lockErasable is lockFolder for a folder that bp created, and that holds nothing of anyone else's.
func lockErasable(ctx context.Context, b *switchboard.Board, p *config.Profile) (unlock func(), err error) {
	if unlock, err = lockFolder(ctx, b, p); err != nil {
		return nil, err
	}
	err = datadir.CheckErasable(p.DataDir)
	others := []string{b.Config.File, b.Config.State, p.Launch.DownloadDir}
	for _, other := range b.Known() {
		if other.Name != p.Name {
			others = append(others, other.DataDir)
		}
	}
	for _, other := range others {
		if _, missing := os.Lstat(other); err == nil && missing == nil && datadir.Holds(p.DataDir, other) {
			err = fmt.Errorf("the data folder of %q also holds %s, which would go with it; move that out first", p.Name, other)
		}
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// lockFolder fails if any browser runs on a profile's data folder, and keeps bp from starting one.
func lockFolder(ctx context.Context, b *switchboard.Board, p *config.Profile) (unlock func(), err error) {
	if p.Err != nil {
		return nil, p.Err
	}
	if p.IsRemote() {
		return nil, fault.Usage.Errorf("profile %q is remote, so its data is not on this machine", p.Name)
	}
	if unlock, err = b.LockStopped(ctx, p); err != nil {
		return nil, err
	}
	for _, dir := range folders(b, p) {
		if err := datadir.CheckFree(dir); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}
