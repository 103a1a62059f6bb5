package config

import (
	"path/filepath"

	"github.com/tailscale/hujson"

	"bp/internal/fault"
	"bp/launcher/datadir"
)

func readFolders(p *Profile, v *hujson.Value, base string) error {
	folders, err := readList(v)
	if err != nil {
		return err
	}
	for i := range folders {
		if folders[i], err = Abs(folders[i], base); err != nil {
			return err
		}
	}
	p.Folders = folders
	return nil
}

// salvageFolders reads what it can of an invalid profile's "folders". A command
// that runs there must fail with the profile's fault, and not use another profile.
func (c *Config) salvageFolders(p *Profile, entry *hujson.Value) {
	folders := entry.Find("/folders")
	if folders == nil {
		return
	}
	p.Folders = nil
	for v := range folders.All() {
		if folder, err := readPath(v, filepath.Dir(c.File)); err == nil {
			p.Folders = append(p.Folders, folder)
		}
	}
}

// ForFolder returns the profile, valid or not, whose "folders" hold dir most closely, and that folder.
// It returns nil if there is none.
func (c *Config) ForFolder(dir string) (chosen *Profile, folder string, err error) {
	var rival *Profile
	deepest := 0
	for _, p := range c.Profiles {
		for _, candidate := range p.Folders {
			if dir, err = Abs(dir, ""); err != nil {
				return nil, "", fault.Usage.Errorf(`bp cannot tell which profile's "folders" it runs in (%w); change to another folder, or pass --profile`, err)
			}
			if !datadir.Holds(candidate, dir) {
				continue
			}
			if depth := len(datadir.Resolve(candidate)); depth > deepest {
				chosen, folder, deepest, rival = p, candidate, depth, nil
			} else if depth == deepest && p != chosen {
				rival = p
			}
		}
	}
	if rival != nil {
		return nil, "", fault.Usage.Errorf(`%s is in the "folders" of both %q and %q; remove it from one, or pass --profile`, folder, chosen.Name, rival.Name)
	}
	return chosen, folder, nil
}
