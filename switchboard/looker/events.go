package looker

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

func (t *tab) handleEvent(ctx context.Context, event devtools.Event) error {
	switch event.Method {
	case "Page.frameNavigated":
		return decodeFor(event, t.noteNavigation)
	case "Network.responseReceived":
		return decodeFor(event, t.noteResponse)
	}
	doc := &t.document
	if doc.url == "" { // the event is from the document before
		return nil
	}
	switch event.Method {
	case "Page.navigatedWithinDocument":
		return decodeFor(event, func(moved *page.NavigatedWithinDocumentReply) {
			if moved.FrameID == t.frameID && doc.at.reportID == "" {
				doc.moveTo(moved.URL)
			}
		})
	case "Page.loadEventFired":
		doc.loaded, doc.lastActivity = true, time.Now()
	case "Network.requestWillBeSent":
		var sent network.RequestWillBeSentReply
		if err := event.Decode(&sent); err != nil || !t.isMainFrame(sent.FrameID) { // a frame may show another report
			return err
		}
		return t.noteRequest(ctx, sent.RequestID, sent.Request)
	case "Network.loadingFinished":
		return decodeFor(event, func(finished *network.LoadingFinishedReply) {
			if call := doc.endCall(finished.RequestID); call != nil && call.ok && call.name != callData {
				t.noteReply(ctx, finished.RequestID, call)
			}
		})
	case "Network.loadingFailed":
		return decodeFor(event, func(failed *network.LoadingFailedReply) { doc.endCall(failed.RequestID) })
	}
	return nil
}

func decodeFor[Params any](event devtools.Event, handle func(*Params)) error {
	var params Params
	if err := event.Decode(&params); err != nil {
		return err
	}
	handle(&params)
	return nil
}

func (t *tab) isMainFrame(id *page.FrameID) bool { return id != nil && *id == t.frameID }

func (t *tab) noteNavigation(navigated *page.FrameNavigatedReply) {
	frame, doc := navigated.Frame, &t.document
	if frame.ID != t.frameID {
		return
	}
	*doc = document{status: doc.status, charts: map[string]chart{}, pending: map[network.RequestID]*pendingCall{}}
	if frame.UnreachableURL != nil {
		doc.failed, frame.URL = true, *frame.UnreachableURL
	}
	doc.moveTo(frame.URL)
}

func (t *tab) noteResponse(received *network.ResponseReceivedReply) {
	if received.Type == network.ResourceTypeDocument && t.isMainFrame(received.FrameID) {
		t.document.status = received.Response.Status
	} else if call := t.document.pending[received.RequestID]; call != nil {
		call.ok = received.Response.Status == http.StatusOK
	}
}

func (doc *document) moveTo(location string) {
	doc.url, doc.lastActivity = location, time.Now()
	doc.at, _ = parseAddress(location)
}

// endCall returns the call that a request was, or nil.
func (doc *document) endCall(id network.RequestID) *pendingCall {
	call := doc.pending[id]
	if call != nil {
		delete(doc.pending, id)
		doc.lastActivity = time.Now()
	}
	return call
}

func (t *tab) noteRequest(ctx context.Context, id network.RequestID, request network.Request) error {
	bare, _, _ := strings.Cut(request.URL, "?")
	call := &pendingCall{name: path.Base(bare)}
	if request.Method != http.MethodPost || !slices.Contains([]string{callReport, callSchema, callSources, callData}, call.name) {
		return nil
	}
	var err error
	if call.body, err = t.requestBody(ctx, id, request); err != nil {
		return err
	}
	headers, err := request.Headers.Map()
	if err != nil {
		return err
	}
	maps.DeleteFunc(headers, func(name, _ string) bool { return strings.EqualFold(name, "User-Agent") })
	t.latest = route{url: request.URL, headers: headers}
	t.routes[call.name] = t.latest
	doc := &t.document
	doc.called = true
	if call.name == callData {
		charts, err := parseCharts(call.body)
		if err != nil {
			return err
		}
		known := len(doc.charts)
		for _, c := range charts {
			c.pageURL = doc.at.String()
			doc.charts[c.key()] = c
		}
		if len(doc.charts) == known { // a chart that refreshes itself must not keep the page busy
			return nil
		}
	}
	doc.pending[id], doc.lastActivity = call, time.Now()
	return nil
}

// noteReply keeps what the page was told. If the browser has dropped it, bp asks for itself later.
func (t *tab) noteReply(ctx context.Context, id network.RequestID, call *pendingCall) {
	var reply network.GetResponseBodyReply
	if t.command(ctx, "Network.getResponseBody", network.NewGetResponseBodyArgs(id), &reply) != nil {
		return
	}
	body, err := decodeBody(reply.Body, reply.Base64Encoded)
	if err != nil {
		return
	}
	var asked struct {
		SourceID string `json:"datasourceId"`
	}
	switch {
	case call.name == callReport:
		t.document.report = body
	case call.name == callSources:
		maps.Copy(t.names, parseSourceNames(body))
	case json.Unmarshal(call.body, &asked) == nil:
		t.schemas[asked.SourceID] = body
	}
}

func (t *tab) requestBody(ctx context.Context, id network.RequestID, request network.Request) ([]byte, error) {
	if request.PostData != nil && *request.PostData != "" { //nolint:staticcheck // its successor holds the same bytes, in parts
		return []byte(*request.PostData), nil //nolint:staticcheck // as above
	}
	if request.HasPostData == nil || !*request.HasPostData {
		return nil, nil
	}
	var reply struct { // events leave long bodies out
		network.GetRequestPostDataReply
		Base64Encoded bool `json:"base64Encoded"`
	}
	if err := t.command(ctx, "Network.getRequestPostData", network.NewGetRequestPostDataArgs(id), &reply); err != nil {
		return nil, err
	}
	return decodeBody(reply.PostData, reply.Base64Encoded)
}

func decodeBody(body string, isBase64 bool) ([]byte, error) {
	if isBase64 {
		return base64.StdEncoding.DecodeString(body)
	}
	return []byte(body), nil
}
