package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"bp/devtools"
	"bp/switchboard"
)

// forward passes on an HTTP request, and puts the client's own way to the switchboard in the answer's addresses.
func forward(ctx context.Context, r *http.Request, browser *switchboard.Browser, d destination) (devtools.Reply, error) {
	own := r.Host + d.prefix
	if d.path == "/json/version" && browser.SocketOnly() { // asking it might cost money
		return jsonReply(map[string]string{"Browser": "unchecked", "Protocol-Version": "1.3", "webSocketDebuggerUrl": "ws://" + own + "/cdp"}), nil
	}
	reply, err := browser.Request(ctx, r.Method, d.path, r.URL.RawQuery)
	if err != nil {
		return reply, err
	}
	if reply.Status != http.StatusOK {
		if browser.HoldsSecret() { // services echo tokens in their errors
			reply.Body = fmt.Appendf(nil, "%s answered with %d %s\n", browser, reply.Status, http.StatusText(reply.Status))
			reply.Header.Set("Content-Type", "text/plain; charset=utf-8")
		}
		return reply, nil
	}
	var one description
	var many []description
	switch d.path {
	case "/json/version":
		err = json.Unmarshal(reply.Body, &one)
		socket := "/devtools/browser/" + url.PathEscape(browser.Info.BrowserID)
		if browser.HoldsSecret() { // a service's session id may be all that guards it
			socket = "/cdp"
		}
		one.readdress(browser, own+socket, own)
		reply = jsonReply(one)
	case "/json/new":
		err = json.Unmarshal(reply.Body, &one)
		one.readdress(browser, own+one.socketPath(), own)
		reply = jsonReply(one)
	case "/json", "/json/list":
		err = json.Unmarshal(reply.Body, &many)
		for _, target := range many {
			target.readdress(browser, own+target.socketPath(), own)
		}
		reply = jsonReply(many)
	}
	if err != nil {
		return reply, fmt.Errorf("%s answered %s, but not as a browser does", browser, d.path)
	}
	return reply, nil
}

// description is what a browser says of itself or of a target.
type description map[string]any

// chromiumFields are those of a description in which no service has reason to put its token.
var chromiumFields = []string{
	"Browser", "Protocol-Version", "User-Agent", "V8-Version", "WebKit-Version", "webSocketDebuggerUrl",
	"id", "parentId", "type", "title", "url", "description", "faviconUrl", "devtoolsFrontendUrl",
}

func (d description) socketPath() string {
	id, _ := d["id"].(string)
	return "/devtools/page/" + url.PathEscape(id)
}

func (d description) readdress(browser *switchboard.Browser, socket, own string) {
	if browser.HoldsSecret() {
		maps.DeleteFunc(d, func(field string, _ any) bool { return !slices.Contains(chromiumFields, field) })
	}
	for field, address := range map[string]string{
		"webSocketDebuggerUrl": "ws://" + socket,
		"devtoolsFrontendUrl":  "http://" + own + "/devtools/inspector.html?ws=" + socket,
	} {
		if d[field] != nil {
			d[field] = address
		}
	}
}

func jsonReply(value any) devtools.Reply {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "   ")
	_ = encoder.Encode(value) // it was JSON a moment ago
	return devtools.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json; charset=UTF-8"}}, Body: body.Bytes()}
}
