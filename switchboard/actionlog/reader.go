package actionlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/segmentio/encoding/json"
)

// Reader follows the log in a profile's state folder. It holds no file open between calls.
type Reader struct {
	Profile, StateDir string

	file   fs.FileInfo // the last one read
	offset int64
}

// Next returns the entries that were added since the last call, oldest first: on the first call,
// all that there are. If limit is above 0, it returns only that many of the newest.
func (r *Reader) Next(limit int) ([]Entry, error) {
	var text []byte
	current, err := os.Stat(currentPath(r.StateDir))
	paths := []string{olderPath(r.StateDir), currentPath(r.StateDir)}
	if err == nil && os.SameFile(current, r.file) {
		paths = paths[1:]
	}
	for _, path := range paths {
		more, err := r.readOn(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read the log of %q: %w", r.Profile, err)
		}
		text = append(text, more...)
	}
	return r.parse(text, limit), nil
}

// readOn returns the whole lines of a file that have not been read yet.
func (r *Reader) readOn(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !os.SameFile(info, r.file) || info.Size() < r.offset {
		r.file, r.offset = info, 0
	}
	text, err := io.ReadAll(io.NewSectionReader(file, r.offset, 2*maxFileBytes))
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	r.offset += int64(len(text))
	return text, err
}

// parse works from the end, and skips damaged lines. Entries get the profile's present name.
func (r *Reader) parse(text []byte, limit int) []Entry {
	entries := []Entry{}
	for _, line := range slices.Backward(bytes.Split(text, []byte{'\n'})) {
		var entry Entry
		if json.Unmarshal(line, &entry) != nil || entry.Verb == "" {
			continue
		}
		entry.Profile = r.Profile
		if entries = append(entries, entry); len(entries) == limit {
			break
		}
	}
	slices.Reverse(entries)
	return entries
}
