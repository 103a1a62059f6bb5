// Package tui is the screen that bare `bp` shows: every browser and its tabs, and a key for each verb.
//
// Whatever touches a disk or a browser runs in a tea.Cmd, so that nothing can
// hold up a key. A column is a row in profileColumns, and a key a row in bindings.
package tui

import (
	"context"
	"errors"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
	_ "bp/tui/noquery" // must be initialised before bubbletea
)

// Options say what to show, and where.
type Options struct {
	Paths config.Paths
	// Program is started as the switchboard when one is needed.
	Program control.Program
	// Profile is selected at first. Empty means the active one.
	Profile string
	Input   io.Reader
	Output  io.Writer
}

func (o Options) open(notify func(notice string)) (*switchboard.Board, error) {
	board, err := switchboard.Open(o.Paths, notify)
	if err != nil {
		return nil, err
	}
	board.Program, board.PersonAsks = o.Program, true
	return board.Placing(devtools.Unfocused), nil // the keyboard stays here unless the person asks to see a window
}

// Run shows the screen until the user quits. Browsers are left as they are.
func Run(ctx context.Context, options Options) error {
	// bubbletea minds the signals, and knows to ignore a Ctrl-C that is meant for the editor.
	m := newModel(context.WithoutCancel(ctx), options, newTheme(os.Getenv("NO_COLOR") == ""))
	// The renderer wakes for each frame even when nothing has changed, which is most of what an idle screen costs.
	const framesPerSecond = 40
	_, err := tea.NewProgram(m, tea.WithInput(options.Input), tea.WithOutput(options.Output), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(framesPerSecond)).Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}
