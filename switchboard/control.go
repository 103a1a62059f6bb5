package switchboard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
	"bp/launcher/process"
	"bp/switchboard/config"
)

// The switchboard's control requests. Each is a POST of JSON, with the token of the ServerFile.
const (
	OrderPath    = "/bp/order"
	SwitchedPath = "/bp/switched"
	StopPath     = "/bp/stop"
)

// Order asks the switchboard to do its part for a profile.
type Order struct {
	Profile string `json:"profile"`
	// Variables are the caller's values of the profile's ${VAR}s. The order fails if others are in use.
	Variables map[string]string `json:"variables,omitempty"`
	// Launched says that the caller has just started the browser, so its values are the ones in use.
	Launched bool `json:"launched,omitempty"`
	// Hold puts headers and proxy credentials in force in the running browser.
	Hold   bool         `json:"hold,omitempty"`
	Tunnel *TunnelOrder `json:"tunnel,omitempty"`
	// Door asks for a port that serves the profile alone.
	Door bool `json:"door,omitempty"`
}

// TunnelOrder asks for a profile's tunnel.
type TunnelOrder struct {
	// Looking accepts a recent failure, so that a listing on repeat does not hammer a server.
	Looking bool `json:"looking,omitempty"`
	// Broken is the port of a tunnel that led nowhere.
	Broken int `json:"broken,omitempty"`
	// Env is what the command runs in, so that it finds the caller's ssh agent.
	Env []string `json:"env,omitempty"`
}

// Answer is the switchboard's reply to any control request.
type Answer struct {
	Port  int  `json:"port,omitempty"`
	Fresh bool `json:"fresh,omitempty"` // the tunnel was opened for this order
	Door  int  `json:"door,omitempty"`
	Moved int  `json:"moved,omitempty"`

	Error string     `json:"error,omitempty"`
	Kind  fault.Kind `json:"kind,omitempty"`
}

// Resident is the switchboard, as the boards inside its own process reach it.
type Resident interface {
	Fill(ctx context.Context, order Order) (Answer, error)
}

var errNoAnswer = errors.New("does not answer")

// order has the switchboard do its part for a profile, and starts it if need be.
func (b *Board) order(ctx context.Context, p *config.Profile, order Order) (answer Answer, err error) {
	order.Profile, order.Variables = p.Name, p.Variables
	if b.Resident != nil {
		return b.Resident.Fill(ctx, order)
	}
	if order.Tunnel != nil {
		order.Tunnel.Env = process.Environ()
	}
	ctx, cancel := context.WithTimeout(ctx, b.Config.LaunchTimeout+2*serverStopPatience)
	defer cancel()
	for again := false; ; again = true {
		file, err := b.ensureServer(ctx)
		if err != nil {
			return answer, err
		}
		if err = file.ask(ctx, OrderPath, order, &answer); again || !b.endedUnder(ctx, file, err) {
			return answer, err
		}
	}
}

// endedUnder reports whether a request failed because that switchboard was on its way out.
func (b *Board) endedUnder(ctx context.Context, asked *ServerFile, err error) bool {
	for giveUp := time.Now().Add(2 * time.Second); errors.Is(err, errNoAnswer) && ctx.Err() == nil && time.Now().Before(giveUp); {
		if now, running := b.Server(); !running || now.Token != asked.Token {
			return true
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

// cutFollowers returns once no connection at the switchboard's root reaches any but the active profile.
func (b *Board) cutFollowers(ctx context.Context) (moved int, err error) {
	file, running := b.Server()
	if !running {
		b.ReviveServer(ctx)
		return 0, nil
	}
	// The new profile is active already, so Ctrl-C must not leave tools on the old one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*serverStopPatience)
	defer cancel()
	var answer Answer
	if err = file.ask(ctx, SwitchedPath, nil, &answer); b.endedUnder(ctx, file, err) {
		return 0, nil
	}
	return answer.Moved, err
}

func (f *ServerFile) ask(ctx context.Context, path string, question any, answer *Answer) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+f.Listen+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+f.Token)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		body, err = io.ReadAll(io.LimitReader(response.Body, 1<<20))
	}
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	var got Answer
	if err == nil {
		err = json.Unmarshal(body, &got)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the switchboard (pid %d) %w: %w; `bp serve --stop` ends it", f.Process.PID, errNoAnswer, err)
	case got.Error != "":
		return got.Kind.Wrap(errors.New(got.Error))
	case answer != nil:
		*answer = got
	}
	return nil
}
