package serve

import (
	"crypto/subtle"
	"net/http"

	"bp/devtools"
	"bp/switchboard/servercontrol"
)

// control answers bp's own commands.
func (s *Server) control(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		http.Error(w, "This path is for the bp commands of the switchboard's own config.", http.StatusForbidden)
		return
	}
	var answer servercontrol.Answer
	switch r.URL.Path {
	case servercontrol.SwitchedPath:
		s.closeOutdated()
		answer.Closed = int(s.connections.closedBySwitch.Swap(0))
	case servercontrol.StopPath:
		s.stop(errAskedToStop)
	default:
		http.NotFound(w, r)
		return
	}
	if s.life.Err() != nil {
		panic(http.ErrAbortHandler) // with no answer, the caller turns to the next switchboard
	}
	devtools.JSONReply(answer).Write(w)
}
