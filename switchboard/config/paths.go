package config

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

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
	paths := Paths{
		File:     filepath.Join(xdg.ConfigHome, "bp", "config.jsonc"),
		Profiles: filepath.Join(xdg.DataHome, "bp", "profiles"),
		State:    filepath.Join(xdg.StateHome, "bp"),
	}
	if home != "" {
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
	own := FolderName(filepath.Join(datadir.Resolve(filepath.Dir(file)), filepath.Base(file)))
	return Paths{
		File:     file,
		Profiles: filepath.Join(filepath.Dir(paths.Profiles), "configs", own, "profiles"),
		State:    filepath.Join(paths.State, "configs", own),
	}, nil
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
