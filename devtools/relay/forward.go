package relay

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// Forward passes on an HTTP request, and points the addresses in the answer
// at own, which is the client's way here: a host, and perhaps a path.
func Forward(ctx context.Context, browser *devtools.Endpoint, own, method, requested, query string) (devtools.Reply, error) {
	if requested == "/json/version" && browser.SocketOnly() { // asking it might cost money
		return devtools.JSONReply(map[string]string{"Browser": "unchecked", "Protocol-Version": "1.3", socketField: "ws://" + own + "/cdp"}), nil
	}
	reply, err := browser.Request(ctx, method, requested, query)
	if err != nil {
		return reply, err
	}
	if reply.Status != http.StatusOK {
		if browser.HoldsSecret() { // services echo tokens in their errors
			reply = devtools.Refusal(reply.Status, fmt.Sprintf("%s answered with %d %s", browser, reply.Status, http.StatusText(reply.Status)))
		}
		return reply, nil
	}
	var one description
	var many []description
	switch requested {
	case "/json/version":
		err = json.Unmarshal(reply.Body, &one)
		one.readdress(browser, own, one.browserPath(browser))
		reply = devtools.JSONReply(one)
	case "/json/new":
		err = json.Unmarshal(reply.Body, &one)
		one.readdress(browser, own, one.targetPath())
		reply = devtools.JSONReply(one)
	case "/json", "/json/list":
		err = json.Unmarshal(reply.Body, &many)
		for _, target := range many {
			target.readdress(browser, own, target.targetPath())
		}
		reply = devtools.JSONReply(many)
	}
	if err != nil {
		return reply, fmt.Errorf("%s answered %s, but not as a browser does", browser, requested)
	}
	return reply, nil
}

// description is what a browser says of itself or of a target.
type description map[string]any

const (
	socketField   = "webSocketDebuggerUrl"
	frontEndField = "devtoolsFrontendUrl"
)

// chromiumFields are those of a description in which no service has reason to put its token.
var chromiumFields = []string{
	"Browser", "Protocol-Version", "User-Agent", "V8-Version", "WebKit-Version", socketField,
	"id", "parentId", "type", "title", "url", "description", "faviconUrl",
}

func (d description) targetPath() string {
	id, _ := d["id"].(string)
	return "/devtools/page/" + url.PathEscape(id)
}

func (d description) browserPath(browser *devtools.Endpoint) string {
	advertised, _ := d[socketField].(string)
	socket, err := url.Parse(advertised)
	if err != nil || browser.HoldsSecret() || path.Dir(socket.Path) != "/devtools/browser" { // a service's session id may be all that guards it
		return "/cdp"
	}
	return socket.EscapedPath()
}

// readdress also drops the link to the DevTools front end, a web page, which bp's ports refuse.
func (d description) readdress(browser *devtools.Endpoint, own, socketPath string) {
	maps.DeleteFunc(d, func(field string, _ any) bool {
		return field == frontEndField || browser.HoldsSecret() && !slices.Contains(chromiumFields, field)
	})
	if d[socketField] != nil {
		d[socketField] = "ws://" + own + socketPath
	}
}
