// Package switchboard turns a profile's name into a live browser. The CLI, the
// TUI and the MCP server are thin layers over its calls.
package switchboard

import (
	"context"
	"fmt"

	"bp/devtools"
	"bp/launcher"
	"bp/switchboard/change"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/servercontrol"
)

// Board is one config, as it was when read, and the browsers that it names.
// It is safe for concurrent use. A process that lives long calls Reload before each piece of work.
type Board struct {
	Config *config.Config
	// Program is started as a keeper or as the switchboard when one is needed.
	Program control.Program
	// WorkDir is where the caller's command runs, which a profile's "folders" may claim. It is empty where folders do not apply.
	WorkDir string
	// PersonAsks says that a person has asked for a start, so their everyday browser may prompt them even after a refusal.
	PersonAsks bool

	notify    func(notice string)
	placement devtools.Placement
}

// Open reads the config. notify receives remarks that are no error, such as
// "restart to apply the config"; it may be nil, and may be called concurrently.
func Open(paths config.Paths, notify func(notice string)) (*Board, error) {
	loaded, err := change.LoadSettled(paths)
	if err != nil {
		return nil, err
	}
	return New(loaded, notify).DropEndedTemps(), nil
}

// New is Open for a config that has been read.
func New(c *config.Config, notify func(notice string)) *Board {
	return &Board{Config: c, notify: notify}
}

// Reload returns a board on the config as it is now.
func (b *Board) Reload() (*Board, error) {
	loaded, err := change.LoadSettled(b.Config.Paths)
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
func (b *Board) Quiet() *Board { return b.NotifyingTo(nil) }

// NotifyingTo returns the same board with another receiver of its remarks.
func (b *Board) NotifyingTo(notify func(notice string)) *Board {
	board := *b
	board.notify = notify
	return &board
}

// Noticef passes a remark to whoever opened the board.
func (b *Board) Noticef(format string, args ...any) {
	if b.notify != nil {
		b.notify(fmt.Sprintf(format, args...))
	}
}

// Local describes a local profile to the launcher.
func (b *Board) Local(p *config.Profile) launcher.Local {
	options := p.Launch
	if p.Color.Chosen {
		options.Color = p.Color.Hex()
	}
	var defaultColor string
	if p.Color.Name != "" { // a bare data folder has none
		defaultColor = p.Color.Hex()
	}
	return b.withKeeper(p, launcher.Local{
		Placement: b.placement, DefaultColor: defaultColor,
		Name: p.Name, Port: p.Port, DataDir: b.loginsOf(p).runDir(), MayRelocate: p.DefaultDataDir, Options: options, OpenPort: p.OpenPort,
		StateDir: b.StateDir(p), SharedDir: b.Config.State,
		StartBlank: NeedsInterception(p) && p.OpenPort, // its restored tabs would load before it has a keeper
	})
}

// recordedLocal describes a browser by its launch record alone, for when the config no longer does.
func (b *Board) recordedLocal(stateDir string) (launcher.Local, bool) {
	local, ok := launcher.FromRecord(stateDir)
	return b.withKeeper(&config.Profile{Name: local.Name}, local), ok
}

func (b *Board) withKeeper(p *config.Profile, local launcher.Local) launcher.Local {
	local.StartKeeper = func(ctx context.Context, instance launcher.Instance, pipe *launcher.Pipe) error {
		_, err := b.Keeper(p).ensure(ctx, control.Dir(local.StateDir), instance, pipe)
		return err
	}
	local.HasKeeper = func() bool {
		_, running := control.Dir(local.StateDir).Running()
		return running
	}
	return local
}

// StateDir is the folder for a profile's launch record, keeper, logs and sessions.
func (b *Board) StateDir(p *config.Profile) string { return b.Config.StateDir(p) }

// Server is the switchboard's process, as this board's commands reach it.
func (b *Board) Server() servercontrol.Server {
	return servercontrol.Server{Config: b.Config, Program: b.Program, Noticef: b.Noticef}
}

// Apply makes a change.Change, and returns a board on the config as it is then.
func (b *Board) Apply(ctx context.Context, edit change.Edit) (*Board, error) {
	edited, err := change.Apply(ctx, b.Config.Paths, edit)
	if err != nil {
		return nil, err
	}
	return b.With(edited), nil
}
