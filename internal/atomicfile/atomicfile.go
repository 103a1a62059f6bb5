// Package atomicfile writes files so that a crash leaves the old content or
// the new, and locks them against other processes.
package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// File is a new version of a file, unseen by others until Commit.
type File struct {
	*os.File
	target  string
	made    []string // the folders that Create made
	release func()
}

// Create begins a new version of path, making its folder (0700) if need be.
// A new file is 0600. An existing one keeps its mode, and a link keeps pointing at it.
func Create(path string) (*File, error) {
	info, statErr := os.Lstat(path)
	if statErr == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return Create(target)
		}
	}
	dir := filepath.Dir(path)
	made := missingDirs(dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, cannotWrite(path, err)
	}
	sweep(dir)
	temp, release, err := createTemp(dir, filepath.Base(path))
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	file := &File{File: temp, target: path, made: made, release: release}
	if statErr == nil && info.Mode().IsRegular() && info.Mode().Perm() != 0o600 {
		if err := temp.Chmod(info.Mode().Perm()); err != nil {
			file.Discard()
			return nil, cannotWrite(path, err)
		}
	}
	return file, nil
}

// Commit puts the new version on the disk and then in place.
func (f *File) Commit() error {
	if err := f.Sync(); err != nil {
		f.Discard()
		return cannotWrite(f.target, err)
	}
	if err := f.rename(); err != nil {
		return err
	}
	// A name is part of its folder, and reaches the disk only with that.
	for _, path := range append([]string{f.target}, f.made...) {
		if err := syncDir(filepath.Dir(path)); err != nil {
			return cannotWrite(f.target, err)
		}
	}
	return nil
}

// Discard drops the new version. After Commit it does nothing, so defer it.
func (f *File) Discard() {
	if f.Close() == nil {
		_ = os.Remove(f.Name())
	}
	f.release()
}

func (f *File) rename() error {
	defer f.release()
	err := f.Close()
	if err == nil {
		err = robustio.Rename(f.Name(), f.target) // Windows refuses while anyone reads the target, so this retries
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return cannotWrite(f.target, err)
	}
	return nil
}

// Write replaces path with data, in a way that also survives a power cut.
func Write(path string, data []byte) error {
	return write(path, data, (*File).Commit)
}

// WriteQuick is Write without the wait for the disk. It suits state that a
// power cut makes worthless anyway, such as which tab a session holds.
func WriteQuick(path string, data []byte) error {
	return write(path, data, (*File).rename)
}

func write(path string, data []byte, finish func(*File) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return cannotWrite(path, err)
	}
	return finish(file)
}

// cannotWrite names the file that the user knows instead of the temporary one.
func cannotWrite(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w; check that its folder is writable and the disk has room", path, err)
}
