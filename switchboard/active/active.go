// Package active remembers which profile is the active one.
package active

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"bp/internal/atomicfile"
	"bp/switchboard/config"
)

// File is the path of the file that names the active profile and, on a second line, the previous one.
type File string

// In returns a config's File.
func In(paths config.Paths) File { return File(filepath.Join(paths.State, "active")) }

// Name returns the active profile's name, or "".
func (f File) Name() string {
	active, _ := f.read()
	return active
}

// Previous returns the name of the profile that was active before, or "".
func (f File) Previous() string {
	_, previous := f.read()
	return previous
}

func (f File) read() (active, previous string) {
	text, _ := os.ReadFile(string(f))
	active, previous, _ = strings.Cut(strings.TrimSuffix(string(text), "\n"), "\n")
	return active, previous
}

// Set makes a profile the active one, or none for "".
func (f File) Set(ctx context.Context, name string) error {
	if f.Name() == name {
		return nil
	}
	unlock, err := atomicfile.Lock(ctx, string(f))
	if err != nil {
		return err
	}
	defer unlock()
	active, previous := f.read()
	if active != "" && active != name {
		previous = active
	}
	return atomicfile.WriteQuick(string(f), []byte(name+"\n"+previous+"\n"))
}

// Rename follows a profile to its new name, or forgets it for "".
func (f File) Rename(ctx context.Context, old, name string) error {
	unlock, err := atomicfile.Lock(ctx, string(f))
	if err != nil {
		return err
	}
	defer unlock()
	active, previous := f.read()
	switch old {
	case active:
		active = name
	case previous:
		previous = name
	default:
		return nil
	}
	return atomicfile.Write(string(f), []byte(active+"\n"+previous+"\n"))
}
