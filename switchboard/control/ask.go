package control

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
)

// The keeper's own requests. Verbs have theirs.
const (
	// CheckPath checks that the browser is still the profile's, and puts the profile's settings in force.
	CheckPath = "/bp/check"
	// DescribePath is CheckPath for a local browser, and answers with a Description once the browser has answered too.
	DescribePath = "/bp/describe"
	// ProbePath takes a Probe and answers with a Probed.
	ProbePath = "/bp/probe"
	// ClientsPath answers with a list of Client.
	ClientsPath = "/bp/clients"
	// CloseSessionTabsPath has the keeper close the tabs that it made for sessions.
	CloseSessionTabsPath = "/bp/close-session-tabs"
	// RestoreViewportPath takes a tab's id, and has the keeper apply that tab's emulated size again.
	RestoreViewportPath = "/bp/restore-viewport"
	endPath             = "/bp/end"
)

// Headers of the CDP requests that come over the channel.
const (
	// PeerHeader holds the peer.Peer, as JSON, for whom the switchboard asks.
	PeerHeader = "Bp-Peer"
	// KindHeader holds the Kind and the pid of one of bp's own processes that wants to be listed as a client.
	KindHeader = "Bp-Client"
)

// Description is what a keeper knows of its local browser.
type Description struct {
	Instance launcher.Instance `json:"instance"`
	Version  devtools.Version  `json:"version"`
}

// Probe asks a keeper whether the remote browser answers.
type Probe struct {
	// Looking accepts a tunnel's recent failure, so that a listing on repeat does not hammer a server.
	Looking bool `json:"looking,omitempty"`
	// Patience is for the browser's answer, once the tunnel is open.
	Patience time.Duration `json:"patience"`
	// Env is what a tunnel's command runs in, so that it finds the caller's ssh agent.
	Env []string `json:"env,omitempty"`
}

// Probed is what the remote browser said.
type Probed struct {
	Version        devtools.Version `json:"version"`
	BrowserID      string           `json:"browser_id"`
	InApprovalMode bool             `json:"in_approval_mode,omitempty"`
	Error          fault.Wire       `json:"error,omitzero"`
}

// Client is someone who is using a browser.
type Client struct {
	Profile string `json:"profile"`
	Kind    Kind   `json:"kind"`
	// Name is a CDP client's program, or a session's name.
	Name  string    `json:"name"`
	PID   int       `json:"pid"`
	Since time.Time `json:"since"`
	// Tabs has the ids of the tabs that it holds or is attached to.
	Tabs []string `json:"tabs"`
}

// Kind is a kind of client.
type Kind string

// The kinds of client.
const (
	CDP     Kind = "cdp"
	Session Kind = "session"
	MCP     Kind = "mcp"
	View    Kind = "view"
)

// Request is the body of every request to a keeper.
type Request[Question any] struct {
	// Variables are the caller's values of the profile's ${VAR}s. The request fails if others are in use.
	Variables map[string]string `json:"variables,omitempty"`
	Question  Question          `json:"question"`
}

// Response is the body of every answer.
type Response struct {
	Answer  any        `json:"answer,omitempty"`
	Notices []string   `json:"notices,omitempty"`
	Error   fault.Wire `json:"error,omitzero"`
	// Ending says that the keeper did nothing, because it is on its way out.
	Ending bool `json:"ending,omitempty"`
}

// ErrCutOff says that the keeper ended with a request in hand.
var ErrCutOff = errors.New("its keeper ended during the command, which may or may not have run")

// Ask sends one request and decodes the answer, even beside an error. The end of ctx cancels the keeper's work.
func (f File) Ask(ctx context.Context, path string, request Request[any], answer any) (notices []string, err error) {
	body, err := json.Append(nil, request, 0)
	if err != nil {
		return nil, err
	}
	conn, err := f.Dial(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	// A Transport's pool and goroutines would cost a quick command more than the request does.
	head := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n", path, f.Address, len(body))
	var got bytes.Buffer
	var reply *http.Response
	if _, err = conn.Write(append(head, body...)); err == nil {
		reply, err = http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // it ends with the connection
	}
	if err == nil {
		got.Grow(int(max(reply.ContentLength, 0)) + bytes.MinRead)
		_, err = got.ReadFrom(reply.Body)
	}
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, ErrCutOff
	}
	response := Response{Answer: answer}
	if _, err := json.Parse(got.Bytes(), &response, json.ZeroCopy); err != nil {
		return nil, fmt.Errorf("its keeper's answer has an unknown shape: %w", err)
	}
	if response.Ending {
		return nil, ErrAbsent
	}
	return response.Notices, response.Error.Err()
}
