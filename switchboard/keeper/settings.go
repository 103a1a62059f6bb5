package keeper

import (
	"bytes"
	"errors"
	"log"
	"maps"
	"slices"
	"sync"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// settings is the profile as the config has it now. A ${VAR} can differ from
// shell to shell, so each has the value that the first command to use it gave.
type settings struct {
	name     string
	isRemote bool

	mu        sync.Mutex
	text      []byte
	variables map[string]string
	// board and profile are the last that were valid, so a config in mid-edit changes nothing.
	board   *switchboard.Board
	profile *config.Profile
	// isGone says that the config has dropped the profile, or made it mean another remote browser.
	isGone bool
}

// loadSettings accepts a local profile that is invalid or gone, since its browser must still be reached to be stopped.
func loadSettings(program control.Program, spec control.Spec, remarks *log.Logger) (*settings, error) {
	blank, err := config.Parse(spec.Paths, nil)
	if err != nil {
		return nil, err
	}
	board := switchboard.New(blank, func(notice string) { remarks.Print(notice) })
	board.Program = program
	s := &settings{
		name: spec.Profile, isRemote: spec.Instance.BrowserID == "", variables: map[string]string{},
		board: board, profile: &config.Profile{Name: spec.Profile, Err: errors.New("the config does not describe it")},
	}
	maps.Copy(s.variables, spec.Variables)
	s.parse(true)
	if s.isRemote {
		return s, s.profile.Err
	}
	return s, nil
}

// latest reads the config again if it has changed.
func (s *settings) latest() (*switchboard.Board, *config.Profile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parse(false)
	return s.board, s.profile
}

func (s *settings) gone() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isGone
}

// accept takes in a caller's variables, and fails if one is in use with another value.
func (s *settings) accept(variables map[string]string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value, inUse := s.variables[name]; !inUse {
			s.variables[name] = variables[name]
			s.parse(true)
		} else if value != variables[name] {
			remedy := fault.Run("restart", s.name)
			if s.isRemote {
				remedy = fault.Run("stop", s.name)
			}
			return fault.Advise(fault.Failed.Errorf("profile %q is in use with another value of ${%s}", s.name, name), "set the same one, or run %s to change it", remedy)
		}
	}
	return nil
}

func (s *settings) parse(always bool) {
	text, err := s.board.Config.Read()
	if err != nil || !always && bytes.Equal(text, s.text) {
		return
	}
	s.text = text
	loaded, err := config.ParseWith(s.board.Config.Paths, text, maps.Clone(s.variables))
	if err != nil || loaded.IsBlank() && !config.IsPath(s.name) {
		return
	}
	board := s.board.With(loaded)
	p, err := board.Lookup(s.name)
	switch {
	case err != nil || p.Name != s.name:
		s.isGone = true
	case p.Err != nil:
		if s.profile.Err != nil {
			s.profile = p
		}
	case p.IsRemote() != s.isRemote, s.isRemote && s.profile.Err == nil && switchboard.Whereabouts(p) != switchboard.Whereabouts(s.profile):
		s.isGone = true
	default:
		s.board, s.profile, s.isGone = board, p, false
	}
}
