package share

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/mafredri/cdp/protocol/target"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// Port is a shared browser as its debugging port would show it. It is a devtools.Server.
type Port struct {
	Browser *Browser
	// Vet, if set, sees every call that is made through this Port.
	Vet Vet
}

// Connect is the browser's, with the port's Vet.
func (p Port) Connect(ctx context.Context, targetID string) (*Client, error) {
	client, err := p.Browser.Connect(ctx, targetID)
	if err == nil {
		client.vet = p.Vet
	}
	return client, err
}

// Open is Connect for an Endpoint.
func (p Port) Open(ctx context.Context, targetID string) (devtools.Wire, error) {
	client, err := p.Connect(ctx, targetID)
	if err != nil {
		return nil, err
	}
	return client, nil
}

// Request answers one of the /json endpoints, in Chromium's words. The addresses in the answer are on host.
func (p Port) Request(ctx context.Context, host, method, path, query string) devtools.Reply {
	command, id, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, "/json"), "/"), "/")
	reply, err := p.answer(ctx, host, method, command, id, query)
	if _, refused := errors.AsType[*devtools.CallError](err); refused && id != "" {
		return textReply(http.StatusNotFound, "No such target id: "+id)
	} else if err != nil {
		return devtools.Refusal(http.StatusServiceUnavailable, err.Error())
	}
	return reply
}

func (p Port) answer(ctx context.Context, host, method, command, id, query string) (devtools.Reply, error) {
	switch command {
	case "version":
		// Clients take an answer to mean that the browser is alive, so it is asked.
		return devtools.JSONReply(p.Browser.describe(host)), p.Browser.own.Call(ctx, "Browser.getVersion", nil, nil)
	case "", "list":
		targets, err := p.Browser.targets(ctx)
		described := make([]description, len(targets))
		for i, t := range targets {
			described[i] = t.describe(host)
		}
		return devtools.JSONReply(described), err
	case "protocol":
		protocol, err := p.Browser.options.Protocol(ctx)
		return devtools.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {devtools.JSONContentType}}, Body: protocol}, err
	case "new":
		if method != http.MethodPut {
			return textReply(http.StatusMethodNotAllowed, "Using unsafe HTTP verb "+method+" to invoke /json/new. This action supports only PUT verb."), nil
		}
		opened, err := p.openTab(ctx, query)
		return devtools.JSONReply(opened.describe(host)), err
	case "activate":
		err := p.call(ctx, "Target.activateTarget", target.NewActivateTargetArgs(target.ID(id)), nil)
		return textReply(http.StatusOK, "Target activated"), err
	case "close":
		err := p.call(ctx, "Target.closeTarget", target.NewCloseTargetArgs(target.ID(id)), nil)
		return textReply(http.StatusOK, "Target is closing"), err
	}
	return textReply(http.StatusNotFound, "Unknown command: "+command), nil
}

func (p Port) call(ctx context.Context, method string, args, result any) error {
	if p.Vet != nil {
		params, _ := json.Marshal(args)
		if err := p.Vet(method, params); err != nil {
			return err
		}
	}
	return p.Browser.own.Call(ctx, method, args, result)
}

// openTab opens a blank page for an address that cannot be read, as Chromium does.
func (p Port) openTab(ctx context.Context, query string) (targetInfo, error) {
	escaped, _, _ := strings.Cut(query, "&")
	address, err := url.PathUnescape(escaped)
	if err != nil {
		address = escaped
	}
	var created target.CreateTargetReply
	err = p.call(ctx, "Target.createTarget", target.NewCreateTargetArgs(address), &created)
	if _, refused := errors.AsType[*devtools.CallError](err); refused {
		err = p.call(ctx, "Target.createTarget", target.NewCreateTargetArgs(devtools.BlankPage), &created)
	}
	if err != nil {
		return targetInfo{}, err
	}
	opened := struct {
		Target targetInfo `json:"targetInfo"`
	}{targetInfo{ID: string(created.TargetID), Type: "page", URL: address}}
	// This fails only if the tab has closed itself already.
	_ = p.Browser.own.Call(ctx, "Target.getTargetInfo", target.NewGetTargetInfoArgs().SetTargetID(created.TargetID), &opened)
	return opened.Target, nil
}

func (b *Browser) describe(host string) map[string]string {
	return map[string]string{
		"Browser": b.Version.Product, "Protocol-Version": b.Version.ProtocolVersion, "User-Agent": b.Version.UserAgent,
		"V8-Version": b.Version.JSVersion, "WebKit-Version": "537.36 (" + b.Version.Revision + ")",
		"webSocketDebuggerUrl": "ws://" + host + "/devtools/browser/" + b.options.ID,
	}
}

// description is a target's entry in /json/list.
type description struct {
	Description string `json:"description"`
	ID          string `json:"id"`
	ParentID    string `json:"parentId,omitempty"`
	Title       string `json:"title"`
	Type        string `json:"type"`
	URL         string `json:"url"`
	Socket      string `json:"webSocketDebuggerUrl"`
}

func (t targetInfo) describe(host string) description {
	return description{
		ID: t.ID, ParentID: t.ParentID, Title: escapeTitle.Replace(t.Title), Type: t.Type, URL: t.URL,
		Socket: "ws://" + host + "/devtools/page/" + t.ID,
	}
}

// escapeTitle does what Chromium does, since clients undo it.
var escapeTitle = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")

func textReply(status int, text string) devtools.Reply {
	return devtools.Reply{Status: status, Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, Body: []byte(text)}
}
