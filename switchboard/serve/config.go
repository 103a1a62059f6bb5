package serve

import (
	"bytes"
	"sync"

	"bp/switchboard"
	"bp/switchboard/config"
)

// configCache parses the config again only when its text has changed.
type configCache struct {
	mu    sync.Mutex
	text  []byte
	board *switchboard.Board
}

// board returns the config as it is now, with the switchboard's own variables.
func (s *Server) board() (*switchboard.Board, error) {
	c := &s.config
	c.mu.Lock()
	defer c.mu.Unlock()
	text, err := s.home.Config.Read()
	if err != nil {
		return nil, err
	}
	if c.board == nil || !bytes.Equal(text, c.text) {
		loaded, err := config.Parse(s.home.Config.Paths, text)
		if err != nil {
			return nil, err
		}
		c.text, c.board = text, s.home.With(loaded)
	}
	return c.board, nil
}

// profiles lists the config's valid profiles, or none while it cannot be read.
func (s *Server) profiles() (board *switchboard.Board, valid []*config.Profile) {
	board, err := s.board()
	if err != nil {
		return nil, nil
	}
	for _, p := range board.Config.Profiles {
		if p.Err == nil {
			valid = append(valid, p)
		}
	}
	return board, valid
}
