package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"bp/internal/fault"
)

// CheckErasable fails unless dir is missing, empty or a folder that bp created.
func CheckErasable(dir string) error {
	if err := RefuseEveryday(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, isContent) {
		return nil
	}
	marker, err := ReadMarker(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !marker.CreatedByBP {
		return fault.Failed.Errorf("bp did not create %s, so it deletes no logins there; delete the folder yourself if you mean to", dir)
	}
	return nil
}

// Erase deletes everything in a folder that bp created and no browser runs on. The folder stays.
func Erase(dir string) (freed int64, err error) {
	if err := CheckErasable(dir); err != nil {
		return 0, err
	}
	dir = Resolve(dir)
	if _, err := ReadMarker(dir); err != nil { // missing or empty
		return 0, nil
	}
	if freed, err = Clean(dir); err != nil {
		return freed, err
	}
	clearStaleLock(dir)
	before := Size(dir)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != markerName && entry.Name() != "lost+found" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	if err == nil { // last, so that an erasure that was cut short can be repeated
		err = os.Remove(filepath.Join(dir, markerName))
	}
	if err != nil {
		err = fmt.Errorf("cannot delete all of %s: %w", dir, err)
	}
	return freed + before - Size(dir), err
}

// Discard deletes a temporary data folder, if bp created it. It first moves the
// folder aside, so that no browser ever starts on what a crash left of it.
func Discard(dir string) error {
	resolved := Resolve(dir) // a confined browser's is a link
	aside := resolved + ".discarded"
	if err := os.RemoveAll(aside); err != nil {
		return err
	}
	if marker, _ := ReadMarker(dir); !marker.CreatedByBP {
		return nil
	}
	if err := CheckFree(dir); err != nil {
		return err
	}
	clearStaleLock(dir)
	if err := robustio.Rename(resolved, aside); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(dir), os.RemoveAll(aside))
}

// Holds reports whether path is dir or lies inside it, once links are followed.
func Holds(dir, path string) bool {
	inside, err := filepath.Rel(Key(Resolve(dir)), Key(Resolve(path)))
	return err == nil && filepath.IsLocal(inside)
}
