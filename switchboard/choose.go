package switchboard

import (
	"context"
	"errors"
	"os"
	"strings"

	"bp/internal/fault"
	"bp/launcher/datadir"
	"bp/switchboard/active"
	"bp/switchboard/config"
	"bp/switchboard/ports"
)

// ErrNoActive is in the chain of an error when nothing was chosen and no profile is active.
var ErrNoActive = errors.New("no profile is active")

// Profile returns the valid profile that a choice means: a name, a data
// folder, or "" for that of the working directory, else the active one.
func (b *Board) Profile(choice string) (*config.Profile, error) {
	profile, err := b.Lookup(choice)
	if err != nil {
		return nil, err
	}
	return profile, profile.Err
}

// Lookup is Profile for callers that can also deal with an invalid one.
func (b *Board) Lookup(choice string) (*config.Profile, error) {
	if choice == "" {
		if claimant, _, err := b.FolderProfile(); claimant != nil || err != nil {
			return claimant, err
		}
		return b.ActiveProfile()
	}
	if config.IsPath(choice) {
		return b.pathProfile(choice)
	}
	if profile := b.Config.Find(choice); profile != nil {
		return profile, nil
	}
	if meant := config.Closest(choice, b.Config.Names()); meant != "" {
		return nil, fault.Usage.Errorf("there is no profile %q; did you mean %q?", choice, meant)
	}
	return nil, fault.Usage.Errorf("there is no profile %q in %s; `bp list` shows them, and `bp add %s` adds it", choice, b.Config.File, choice)
}

// FolderProfile returns the profile whose "folders" hold the working directory, and that folder, or nil.
// In a shell whose tools follow the switch, bp follows it too.
func (b *Board) FolderProfile() (claimant *config.Profile, folder string, err error) {
	if b.WorkDir == "" || os.Getenv("BROWSER_CDP_URL") == "http://"+b.Config.Listen {
		return nil, "", nil
	}
	return b.Config.ForFolder(b.WorkDir)
}

// ActiveProfile returns the active profile, valid or not, whatever the working directory.
func (b *Board) ActiveProfile() (*config.Profile, error) {
	name := b.Active()
	switch {
	case name == "" && len(b.Config.Profiles) == 0:
		return nil, fault.NoBrowser.Errorf("%w, and none exists yet; make one with `bp switch -c work`", ErrNoActive)
	case name == "":
		names := b.Config.Names()
		if len(names) > 8 {
			names = append(names[:8], "...")
		}
		return nil, fault.NoBrowser.Errorf("%w; choose one with `bp switch NAME` or --profile (%s)", ErrNoActive, strings.Join(names, ", "))
	case !config.IsPath(name) && b.Config.Find(name) == nil:
		return nil, fault.NoBrowser.Errorf("%w: %q is no longer in the config; choose another with `bp switch NAME`", ErrNoActive, name)
	}
	return b.Lookup(name)
}

// ProfileOrFirst is Profile, except that with no choice and no profiles at all
// it adds one named "default" and makes it active.
func (b *Board) ProfileOrFirst(ctx context.Context, choice string) (*config.Profile, error) {
	const first = "default"
	profile, err := b.Profile(choice)
	if !errors.Is(err, ErrNoActive) || len(b.Config.Profiles) > 0 {
		return profile, err
	}
	edited, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) {
		if now.Find(first) != nil { // another bp was quicker
			return now, nil
		}
		b.Noticef("Adding the profile %q to %s.", first, now.File)
		return now.WithProfile(first, config.Member{Name: "port", Value: ports.Free(now)})
	})
	if err != nil {
		return nil, err
	}
	profile = edited.Find(first)
	return profile, errors.Join(profile.Err, active.In(b.Config.Paths).Set(ctx, first))
}

func (b *Board) pathProfile(path string) (*config.Profile, error) {
	dir, err := config.Abs(path, "")
	if err != nil {
		return nil, err
	}
	if err := datadir.RefuseEveryday(dir); err != nil {
		return nil, err
	}
	dir = datadir.Resolve(dir)
	for _, named := range b.Config.Profiles {
		if named.DataDir != "" && datadir.Key(datadir.Resolve(named.DataDir)) == datadir.Key(dir) {
			return named, nil
		}
	}
	profile := b.Config.PathProfile(dir)
	profile.Port = ports.Remembered(b.Config, profile)
	return profile, nil
}

// Active returns the active profile's name, or "".
func (b *Board) Active() string { return active.In(b.Config.Paths).Name() }
