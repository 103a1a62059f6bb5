// Package datadir looks after a browser's data folder, where its logins live.
package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bp/internal/fault"
	"bp/internal/realpath"
	"bp/launcher/browsers"
)

// Resolve follows the links in a path, as far as the path exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Resolve(parent), filepath.Base(path))
}

// Key is equal for two resolved paths that name one folder.
func Key(resolved string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(resolved)
	}
	return resolved
}

// RefuseEveryday fails for a folder that is, links to or lies in a browser's default folder.
func RefuseEveryday(dir string) error {
	const separator = string(filepath.Separator)
	spellings := []string{Key(dir) + separator, Key(realpath.Of(dir)) + separator}
	for _, everyday := range browsers.EverydayDirs() {
		if info, err := os.Stat(everyday); err == nil && info.IsDir() {
			everyday = realpath.Of(everyday)
		}
		if slices.ContainsFunc(spellings, func(path string) bool { return strings.HasPrefix(path, Key(everyday)+separator) }) {
			return fault.Usage.Errorf("%s is a browser's own default folder. Chrome 136 and later refuse debugging there, and bp never reads "+
				"your everyday browser. Give the profile a separate folder, and sign in there once with `bp login`", dir)
		}
	}
	return nil
}

// Claim makes sure that dir is fit to be a data folder, creating it if it is
// missing, and returns its marker.
func Claim(dir, profileDirectory string) (Marker, error) {
	if err := RefuseEveryday(dir); err != nil {
		return Marker{}, err
	}
	marker, err := ReadMarker(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return marker, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Marker{}, fault.Usage.Errorf("cannot use %s as a data folder: %w; choose another", dir, errors.Unwrap(err))
	}
	if !slices.ContainsFunc(entries, isContent) {
		return create(dir)
	}
	for _, sign := range []string{"Local State", lockName, filepath.Join(profileDirectory, "Preferences"), filepath.Join(profileDirectory, "Local Storage")} {
		if _, err := os.Lstat(filepath.Join(dir, sign)); err == nil {
			return Marker{}, nil
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "Preferences")); err == nil {
		return Marker{}, fault.Usage.Errorf(`%s is one profile inside a data folder; use its parent as "data_dir" and %q as "profile_directory"`, dir, filepath.Base(dir))
	}
	return Marker{}, fault.Usage.Errorf("%s holds other files and is no browser's data folder; choose a folder that is missing or empty", dir)
}

// isContent passes over what a file manager, a fresh volume or an interrupted Claim leaves.
func isContent(entry fs.DirEntry) bool {
	return entry.Name() != ".DS_Store" && entry.Name() != "lost+found" && !strings.HasPrefix(entry.Name(), "."+markerName)
}

func create(dir string) (Marker, error) {
	marker := Marker{CreatedByBP: true}
	if err := marker.Write(dir); err != nil {
		return Marker{}, err
	}
	// The folder may have been there already, empty and open to others.
	if err := errors.Join(os.Chmod(dir, 0o700), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
		return Marker{}, fmt.Errorf("cannot set up the data folder: %w", err)
	}
	return marker, nil
}

// Relocate makes a missing dir a link to a new folder under root, for a
// confined browser that may write nowhere else.
func Relocate(dir, root string) error {
	if _, err := os.Lstat(dir); err == nil {
		return nil
	}
	if err := errors.Join(os.MkdirAll(root, 0o700), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	target, err := os.MkdirTemp(root, "bp-"+filepath.Base(dir)+"-")
	if err != nil {
		return err
	}
	return os.Symlink(target, dir)
}

// HasOtherProfiles reports whether the folder holds a Chrome profile besides the given one.
func HasOtherProfiles(dir, profileDirectory string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.ReadDir(-1)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		if !entry.IsDir() || name == profileDirectory || name == "System Profile" {
			return false
		}
		if name == "Default" || strings.Contains(name, "Profile") {
			return true
		}
		_, err := os.Lstat(filepath.Join(dir, name, "History")) // made at once, where Preferences takes seconds
		return err == nil
	})
}
