// Package switchboard turns a profile's name into a live browser. The CLI, the
// TUI and the MCP server are thin layers over its calls.
package switchboard

import (
	"fmt"
	"path/filepath"

	"bp/launcher"
	"bp/switchboard/config"
)

// Board is one config, as it was when read, and the browsers that it names.
// It is safe for concurrent use. A process that lives long calls Reload before each piece of work.
type Board struct {
	Config *config.Config
	// Program is started as the switchboard when one is needed.
	Program Program
	// Resident is set inside the switchboard's own process.
	Resident Resident
	// WorkDir is where the caller's command runs, which a profile's "folders" may claim. It is empty where folders do not apply.
	WorkDir string

	notify func(notice string)
}

// Open reads the config. notify receives remarks that are no error, such as
// "restart to apply the config"; it may be nil, and may be called concurrently.
func Open(paths config.Paths, notify func(notice string)) (*Board, error) {
	loaded, err := loadSettled(paths)
	if err != nil {
		return nil, err
	}
	return &Board{Config: loaded, notify: notify}, nil
}

// Reload returns a board on the config as it is now.
func (b *Board) Reload() (*Board, error) {
	loaded, err := loadSettled(b.Config.Paths)
	if err != nil {
		return nil, err
	}
	return b.With(loaded), nil
}

// With returns the same board on another reading of the config.
func (b *Board) With(c *config.Config) *Board {
	board := *b
	board.Config = c
	return &board
}

// Quiet returns the same board without its remarks.
func (b *Board) Quiet() *Board {
	board := *b
	board.notify = nil
	return &board
}

// Noticef passes a remark to whoever opened the board.
func (b *Board) Noticef(format string, args ...any) {
	if b.notify != nil {
		b.notify(fmt.Sprintf(format, args...))
	}
}

func (b *Board) browsersDir() string {
	return filepath.Join(b.Config.State, "browsers")
}

// StateDir is the folder for a profile's launch record, logs and sessions.
func (b *Board) StateDir(p *config.Profile) string {
	if p.IsPath || config.CheckName(p.Name) != nil {
		return filepath.Join(b.browsersDir(), config.FolderName(p.Name))
	}
	return filepath.Join(b.browsersDir(), p.Name)
}

func (b *Board) scratchDir(p *config.Profile) string {
	return filepath.Join(b.StateDir(p), "scratch")
}

// Local describes a local profile to the launcher.
func (b *Board) Local(p *config.Profile) launcher.Local {
	return launcher.Local{
		Name: p.Name, Port: p.Port, DataDir: b.runDir(p), MayRelocate: p.DefaultDataDir, Options: p.Launch, StateDir: b.StateDir(p),
		StartBlank: NeedsHold(p), // restored tabs would load before the hold is in force
	}
}
