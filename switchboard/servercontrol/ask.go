package servercontrol

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
)

// The switchboard's control requests. Each is a POST with the token of the File.
const (
	SwitchedPath = "/bp/switched"
	StopPath     = "/bp/stop"
)

// Answer is the switchboard's reply to a control request.
type Answer struct {
	// Closed counts the connections that a switch has closed.
	Closed int `json:"moved,omitempty"`
}

var errNoAnswer = errors.New("does not answer")

// endedUnder reports whether a request failed because that switchboard was on its way out.
func (s Server) endedUnder(ctx context.Context, asked *File, err error) bool {
	for giveUp := time.Now().Add(2 * time.Second); errors.Is(err, errNoAnswer) && ctx.Err() == nil && time.Now().Before(giveUp); {
		if now, running := s.Find(); !running || now.Token != asked.Token {
			return true
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

// CloseFollowers returns once no connection at the switchboard's root reaches any but the active profile.
func (s Server) CloseFollowers(ctx context.Context) (closed int, err error) {
	file, running := s.Find()
	if !running {
		s.Revive(ctx)
		return 0, nil
	}
	// The new profile is active already, so Ctrl-C must not leave tools on the old one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*stopPatience)
	defer cancel()
	answer, err := file.ask(ctx, SwitchedPath)
	if s.endedUnder(ctx, file, err) {
		return 0, nil
	}
	return answer.Closed, err
}

func (f *File) ask(ctx context.Context, path string) (answer Answer, err error) {
	server, err := devtools.Parse("http://" + f.Listen)
	if err != nil {
		return answer, err
	}
	reply, err := server.Via(devtools.Route{Header: http.Header{"Authorization": {"Bearer " + f.Token}}}).Request(ctx, http.MethodPost, path, "")
	if err == nil && reply.Status != http.StatusOK {
		err = errors.New(http.StatusText(reply.Status))
	}
	if err == nil {
		err = json.Unmarshal(reply.Body, &answer)
	}
	if err != nil {
		return answer, fault.Failed.Errorf("the switchboard (pid %d) %w: %w; `bp serve --stop` ends it", f.Process.PID, errNoAnswer, err)
	}
	return answer, nil
}
