package serve

import (
	"bp/switchboard"
	"bp/switchboard/config"
)

// unknown stands for whereabouts that the config does not tell, as in mid-edit or with a ${VAR} that is not set here.
const unknown = "?"

func whereabouts(p *config.Profile) string {
	if p.Err != nil {
		return unknown
	}
	return switchboard.Whereabouts(p)
}

// closeOutdated closes the connections whose address now leads to another browser.
func (s *Server) closeOutdated() {
	var active *string
	wheres := map[string]string{}
	s.connections.close("bp switched to another browser; connect again", func(c *connection) bool {
		if active == nil {
			active = new(s.home.Active())
		}
		if _, known := wheres[c.profile]; !known {
			wheres[c.profile] = s.whereNow(c.profile)
		}
		now := wheres[c.profile]
		moved := now == "" || now != c.where && now != unknown && c.where != unknown
		return moved || c.follows && *active != c.profile && !s.isSameProfile(*active, c.profile)
	})
}

// whereNow returns "" for a profile that has left the config.
func (s *Server) whereNow(name string) string {
	board, err := s.board()
	if err != nil || board.Config.IsBlank() {
		return unknown
	}
	profile, err := board.Lookup(name)
	if err != nil {
		return ""
	}
	return whereabouts(profile)
}

// isSameProfile covers an active data folder that has since been given a name.
func (s *Server) isSameProfile(active, name string) bool {
	board, err := s.board()
	if err != nil || !config.IsPath(active) {
		return false
	}
	profile, err := board.Profile(active)
	return err == nil && profile.Name == name
}
