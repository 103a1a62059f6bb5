package config

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"bp/internal/fault"
	"bp/launcher/datadir"
)

// Paths says where one config file and everything that belongs to it are kept.
type Paths struct {
	File     string
	Profiles string // holds the default data folders
	State    string
}

// Locate finds the paths for a config file, or for the default one if file is
// empty. With a home folder (BP_HOME), everything lives under that.
func Locate(home, file string) (Paths, error) {
	var paths Paths
	if home == "" {
		paths = defaultPaths()
	} else {
		home, err := Abs(home, "")
		if err != nil {
			return Paths{}, err
		}
		paths = Paths{File: filepath.Join(home, "config.jsonc"), Profiles: filepath.Join(home, "profiles"), State: filepath.Join(home, "state")}
	}
	if file == "" {
		return paths, nil
	}
	file, err := Abs(file, "")
	if err != nil || datadir.Resolve(file) == datadir.Resolve(paths.File) {
		return paths, err
	}
	// A link's own name counts, not its target: dotfile managers move the target, and the logins must stay.
	paths = paths.own(FolderName(filepath.Join(datadir.Resolve(filepath.Dir(file)), filepath.Base(file))))
	paths.File = file
	return paths, nil
}

// Others lists the folders of the user's other configs. Their files are not known.
func (p Paths) Others() (others []Paths) {
	usual := Paths{Profiles: p.Profiles, State: p.State}
	if filepath.Base(filepath.Dir(p.State)) == "configs" {
		usual = Paths{Profiles: filepath.Join(p.Profiles, "..", "..", "..", "profiles"), State: filepath.Join(p.State, "..", "..")}
		others = append(others, usual)
	}
	entries, _ := os.ReadDir(filepath.Join(usual.State, "configs"))
	for _, entry := range entries {
		if other := usual.own(entry.Name()); other.State != p.State {
			others = append(others, other)
		}
	}
	return others
}

// own returns the folders of a config other than the usual one.
func (p Paths) own(folder string) Paths {
	return Paths{Profiles: filepath.Join(filepath.Dir(p.Profiles), "configs", folder, "profiles"), State: filepath.Join(p.State, "configs", folder)}
}

// FolderName stands for a path: its last part, to be recognised, and a hash, to be unique.
func FolderName(path string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(datadir.Key(path)))
	base := []rune(strings.TrimLeft(filepath.Base(path), "."+string(filepath.Separator)))
	return fmt.Sprintf("%s@%016x", string(base[:min(len(base), 40)]), hash.Sum64())
}

// Abs makes a path absolute. "~" is the home folder, and a relative path
// starts at base, or at the working directory if base is empty.
func Abs(path, base string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		if rest != "" && !os.IsPathSeparator(rest[0]) {
			return "", fault.Usage.Errorf("%s: only ~/ is understood; write another user's home folder in full", path)
		}
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), fault.Usage.Wrap(err)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

// BrowsersDir holds each profile's StateDir.
func (p Paths) BrowsersDir() string {
	return filepath.Join(p.State, "browsers")
}

// StateDir is the folder for a profile's launch record, keeper, logs and sessions.
func (p Paths) StateDir(profile *Profile) string {
	if profile.IsPath || CheckName(profile.Name) != nil {
		return filepath.Join(p.BrowsersDir(), FolderName(profile.Name))
	}
	return filepath.Join(p.BrowsersDir(), profile.Name)
}
