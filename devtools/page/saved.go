package page

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bp/internal/atomicfile"
)

func (r *run) downloadedFiles() map[string]os.FileInfo {
	files := map[string]os.FileInfo{}
	if r.options.DownloadDirs == nil {
		return files
	}
	for _, dir := range r.options.DownloadDirs() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
				files[filepath.Join(dir, entry.Name())] = info
			}
		}
	}
	return files
}

// findSaved looks for a finished download, whose path no event gives: a file
// of its size, written during this run, with its name or that name numbered.
func (r *run) findSaved(file Saved) (path string) {
	newest := r.started.Add(-2 * time.Second) // file times can be that coarse
	for candidate, info := range r.downloadedFiles() {
		if info.Size() == file.Bytes && isNumbered(info.Name(), file.Name) && info.ModTime().After(newest) {
			path, newest = candidate, info.ModTime()
		}
	}
	return path
}

// isNumbered reports whether saved is name, or name with " (2)" or the like put in.
func isNumbered(saved, name string) bool {
	open := strings.LastIndex(saved, " (")
	if saved == name || open < 0 {
		return saved == name
	}
	rest, closed := strings.CutPrefix(strings.TrimLeft(saved[open+2:], "0123456789"), ")")
	return closed && saved[:open]+rest == name
}

// move puts a file at destination, or in it if that is a folder, and returns where the file is.
func move(path, destination string) (string, error) {
	if info, err := os.Stat(destination); err == nil && info.IsDir() {
		destination = filepath.Join(destination, filepath.Base(path))
		if _, err := os.Lstat(destination); err == nil && destination != path {
			return path, fmt.Errorf("%s exists already, so the download stays at %s; name the file to replace it", destination, path)
		}
	}
	destination, err := filepath.Abs(destination)
	if err != nil {
		return path, err
	}
	if os.Rename(path, destination) == nil {
		return destination, nil
	}
	if err := copyFile(path, destination); err != nil {
		return path, fmt.Errorf("the download stays at %s: %w", path, err)
	}
	return destination, os.Remove(path)
}

func copyFile(path, destination string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := atomicfile.Create(destination)
	if err != nil {
		return err
	}
	defer copied.Discard()
	if _, err := io.Copy(copied, source); err != nil {
		return err
	}
	return copied.Commit()
}
