package serve

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/config"
)

// settings is the config as it is now. A ${VAR} can differ from shell to
// shell, so each profile is read with the values of whoever used it first.
type settings struct {
	home *switchboard.Board

	mu     sync.Mutex
	file   *switchboard.ServerFile // nil once the switchboard has ended
	text   []byte
	boards map[string]*switchboard.Board // by profile; "" is read with the switchboard's own environment
	values map[string]map[string]string
}

func newSettings(home *switchboard.Board, file *switchboard.ServerFile) *settings {
	if file.Bindings == nil {
		file.Bindings = map[string]switchboard.Binding{}
	}
	return &settings{home: home, file: file, boards: map[string]*switchboard.Board{}, values: map[string]map[string]string{}}
}

// Board returns the config as it is now. Use Profile to work on one of its profiles.
func (s *Server) Board() (*switchboard.Board, error) {
	return s.settings.board("")
}

// Profile returns a valid profile, or the active one for "", as the commands that used it meant it.
func (s *Server) Profile(name string) (*switchboard.Board, *config.Profile, error) {
	if name == "" {
		name = s.home.Active()
	}
	board, err := s.settings.board(name)
	if err != nil {
		return nil, nil, err
	}
	board = board.With(board.Config)
	board.WorkDir = "" // the folder that the switchboard was started in chooses nothing
	profile, err := board.Profile(name)
	if err == nil {
		err = s.settings.bind(profile, profile.Variables, false)
	}
	return board, profile, err
}

// profiles lists the config's profiles, or none while it cannot be read.
// One that lacks a ${VAR} here is valid if a command has brought that.
func (s *Server) profiles() []*config.Profile {
	board, err := s.Board()
	if err != nil {
		return nil
	}
	profiles := slices.Clone(board.Config.Profiles)
	for i, p := range profiles {
		if p.Err == nil {
			continue
		}
		if own, err := s.settings.board(p.Name); err == nil {
			profiles[i] = cmp.Or(own.Config.Find(p.Name), p)
		}
	}
	return profiles
}

func (s *settings) board(name string) (*switchboard.Board, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, err := s.home.Config.Read()
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(text, s.text) {
		s.text = text
		clear(s.boards)
	}
	if s.values[name] == nil {
		name = ""
	}
	if s.boards[name] == nil {
		loaded, err := config.ParseWith(s.home.Config.Paths, text, s.values[name])
		if err != nil {
			return nil, err
		}
		s.boards[name] = s.home.With(loaded)
	}
	return s.boards[name], nil
}

// bind makes values the profile's, and fails if others are in use. A local
// browser's last until it is restarted, a remote one's until the switchboard is stopped.
// Those of whoever launched it outrank the last run's, which the switchboard may have taken up meanwhile.
func (s *settings) bind(p *config.Profile, values map[string]string, launched bool) error {
	if len(values) == 0 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	run, remedy := "", "bp serve --stop"
	if !p.IsRemote() {
		launch, _ := s.home.Local(p).Recorded()
		run, remedy = launch.BrowserID, "bp restart "+p.Name
	}
	if s.file == nil {
		return errStopping
	}
	binding, bound := s.file.Bindings[p.Name]
	if !bound || binding.Run != run || launched {
		binding = switchboard.Binding{Run: run, Salt: rand.Text()}
	}
	hashes := map[string]string{}
	maps.Copy(hashes, binding.Hashes)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		hash := hmac.New(sha256.New, []byte(binding.Salt))
		hash.Write([]byte(values[name]))
		hashes[name] = hex.EncodeToString(hash.Sum(nil))
		if old, set := binding.Hashes[name]; set && old != hashes[name] {
			return fault.Failed.Errorf("profile %q is in use with another value of ${%s}; set the same one, or run `%s` to change it", p.Name, name, remedy)
		}
	}
	if !maps.Equal(s.values[p.Name], values) {
		s.values[p.Name] = values
		delete(s.boards, p.Name)
	}
	if maps.Equal(hashes, binding.Hashes) {
		return nil
	}
	binding.Hashes = hashes
	s.file.Bindings[p.Name] = binding
	return s.home.WriteServer(s.file)
}

func (s *settings) close(forget bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file = nil; forget {
		_ = os.Remove(s.home.ServerPath())
	}
}

// whereabouts changes when a profile comes to mean another browser. It holds secrets.
func whereabouts(p *config.Profile) string {
	switch {
	case p.URL != nil:
		return p.URL.Given()
	case p.IsRemote():
		return fmt.Sprintf("%q %q %q %d", p.Host, p.SSH, p.Tunnel, p.Port)
	}
	return fmt.Sprintf("%q %q", p.DataDir, p.Launch.ProfileDirectory)
}
