package looker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// folder holds an export's files out of sight until all of them are complete.
type folder struct {
	dir   string
	made  []string // the folders that were missing, innermost first
	files []*atomicfile.File
}

func checkFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fault.Usage.Errorf("%s is a file; the export needs a folder, since it writes two files for each source", dir)
	}
	return nil
}

func (f *folder) open(dir string) (err error) {
	if f.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	for missing := f.dir; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Lstat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		f.made = append(f.made, missing)
	}
	return nil
}

func (f *folder) path(stem string) string { return filepath.Join(f.dir, stem+".csv") }

func (f *folder) create(path string) (*atomicfile.File, error) {
	// The report chose this name, so it must not lead anywhere else.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a link or a folder, which an export never replaces; move it, or export to another folder", path)
	}
	file, err := atomicfile.Create(path)
	if err == nil {
		f.files = append(f.files, file)
	}
	return file, err
}

// commit does all that is slow or likely to fail before it replaces the first file.
func (f *folder) commit(ctx context.Context) error {
	for _, file := range f.files {
		if err := file.Sync(); err != nil {
			return f.cannotWrite(err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, file := range f.files {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	f.files, f.made = nil, nil
	return nil
}

func (f *folder) discard() {
	for _, file := range f.files {
		file.Discard()
	}
	for _, dir := range f.made {
		_ = os.Remove(dir) // fails, rightly, unless it is empty
	}
}

// cannotWrite names the folder instead of a temporary file, and leaves other errors alone.
func (f *folder) cannotWrite(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w; check that the disk has room", f.dir, failure.Err)
	}
	return err
}
