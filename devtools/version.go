package devtools

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// ErrApprovalMode marks a server with no /json endpoints, which is how a
// browser looks when it asks its owner to approve each connection.
var ErrApprovalMode = errors.New("it serves no /json endpoints")

// Version is what a browser says about itself.
type Version struct {
	Browser   string `json:"browser"`
	Protocol  string `json:"protocol"`
	UserAgent string `json:"user_agent"`
	// WebSocketURL goes through the endpoint's own address, so it holds its secrets.
	WebSocketURL string `json:"websocket_url"`
	// BrowserID is new at every launch.
	BrowserID string `json:"-"`
}

// Version asks the browser who it is, with one HTTP request.
func (e *Endpoint) Version(ctx context.Context) (Version, error) {
	const versionPath = "/json/version"
	reply, err := e.Request(ctx, http.MethodGet, versionPath, "")
	if err != nil {
		return Version{}, err
	}
	if reply.Status == http.StatusNotFound {
		return Version{}, fault.NoBrowser.Errorf("%s is up, but %w. Chrome 144 and later look like this in approval mode "+
			"(chrome://inspect/#remote-debugging), where every connection prompts the owner. "+
			"If it is your own browser on this machine, give the profile \"attach\" in place of its address. "+
			"Otherwise start it with --remote-debugging-port and its own --user-data-dir", e, ErrApprovalMode)
	}
	var raw struct {
		Browser   string `json:"Browser"`
		Protocol  string `json:"Protocol-Version"`
		UserAgent string `json:"User-Agent"`
		Socket    string `json:"webSocketDebuggerUrl"`
	}
	if err := e.decode(versionPath, reply, &raw); err != nil {
		return Version{}, err
	}
	advertised, err := url.Parse(raw.Socket)
	if err != nil || raw.Socket == "" {
		return Version{}, e.notDevTools(versionPath)
	}
	return Version{
		Browser:      raw.Browser,
		Protocol:     raw.Protocol,
		UserAgent:    raw.UserAgent,
		WebSocketURL: e.rebase(advertised).String(),
		BrowserID:    path.Base(advertised.Path),
	}, nil
}

// BrowserSocketURL returns the browser's WebSocket URL, secrets included.
func (e *Endpoint) BrowserSocketURL(ctx context.Context) (string, error) {
	if e.SocketOnly() {
		return e.URL(), nil
	}
	version, err := e.Version(ctx)
	return version.WebSocketURL, err
}

func (e *Endpoint) decode(path string, reply Reply, into any) error {
	if reply.Status != http.StatusOK {
		return e.refused("the request for "+path, reply)
	}
	if json.Unmarshal(reply.Body, into) != nil {
		return e.notDevTools(path)
	}
	return nil
}

func (e *Endpoint) notDevTools(path string) error {
	return fault.NoBrowser.Errorf("%s answered %s, but not as a browser does; check the host and port", e, path)
}
