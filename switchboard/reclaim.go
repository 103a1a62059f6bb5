package switchboard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bp/devtools/fault"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// Clean deletes a stopped profile's caches, and keeps its logins.
func (b *Board) Clean(ctx context.Context, p *config.Profile) (freed int64, err error) {
	unlock, err := b.lockFolder(ctx, p)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if used, err := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory); !used {
		return 0, err
	}
	return datadir.Clean(p.DataDir)
}

// CheckReset fails where Reset would refuse, so that nobody is asked in vain.
func (b *Board) CheckReset(ctx context.Context, p *config.Profile) error {
	unlock, err := b.lockErasable(ctx, p)
	if err == nil {
		unlock()
	}
	return err
}

// Reset deletes all of a stopped profile's data, logins included. The caller must have the user's consent.
func (b *Board) Reset(ctx context.Context, p *config.Profile) (freed int64, err error) {
	unlock, err := b.lockErasable(ctx, p)
	if err != nil {
		return 0, err
	}
	defer unlock()
	return b.erase(p)
}

// erase also empties the state folder, but for its locks and what says where and whether the profile runs.
func (b *Board) erase(p *config.Profile) (freed int64, err error) {
	if freed, err = datadir.Erase(p.DataDir); err != nil {
		return freed, err
	}
	entries, _ := os.ReadDir(b.StateDir(p))
	for _, entry := range entries {
		path := filepath.Join(b.StateDir(p), entry.Name())
		if !strings.HasSuffix(path, ".lock") && entry.Name() != "port" && path != b.restPath(p) {
			freed += datadir.Size(path)
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return freed, err
}

// lockErasable is lockFolder for a folder that bp created, and that holds nothing of anyone else's.
func (b *Board) lockErasable(ctx context.Context, p *config.Profile) (unlock func(), err error) {
	if unlock, err = b.lockFolder(ctx, p); err != nil {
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
func (b *Board) lockFolder(ctx context.Context, p *config.Profile) (unlock func(), err error) {
	if p.Err != nil {
		return nil, p.Err
	}
	if p.IsRemote() {
		return nil, fault.Usage.Errorf("profile %q is remote, so its data is not on this machine", p.Name)
	}
	if unlock, err = b.lockStopped(ctx, p); err != nil {
		return nil, err
	}
	if err := datadir.CheckFree(p.DataDir); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// lockStopped fails if bp has a browser running for the profile, and keeps it from starting one.
func (b *Board) lockStopped(ctx context.Context, p *config.Profile) (unlock func(), err error) {
	if !p.IsRemote() {
		b.Status(ctx, p) // rebuilds a lost launch record
	}
	local := b.Local(p)
	if unlock, err = local.Lock(ctx); err != nil {
		return nil, err
	}
	if recorded, _ := local.Recorded(); recorded.StartedByBP && recorded.Process.Alive() || local.IsLaunching() {
		unlock()
		return nil, fmt.Errorf("the browser of %q is running; run `bp stop %s` first", p.Name, p.Name)
	}
	return unlock, nil
}
