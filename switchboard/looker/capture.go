package looker

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"bp/devtools"
)

// visit is what has been overheard of the tab's current document.
type visit struct {
	url      string
	at       address // zero unless url is a report's
	status   int
	failed   bool // the browser shows its own error page
	loaded   bool
	called   bool
	report   []byte // getReport's reply
	charts   map[string]chart
	pending  map[string]*pendingCall // by request id
	lastNews time.Time
}

type pendingCall struct {
	name string
	body []byte
	ok   bool
}

// route is where and how the page sent a call. Its headers hold the token.
type route struct {
	url     string
	headers map[string]string
}

// notice is the part of any event that bp reads.
type notice struct {
	RequestID string `json:"requestId"`
	FrameID   string `json:"frameId"`
	Type      string `json:"type"`
	Request   struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"postData"`
		HasBody bool              `json:"hasPostData"`
	} `json:"request"`
	Response struct {
		Status int `json:"status"`
	} `json:"response"`
	Frame struct {
		ID          string `json:"id"`
		URL         string `json:"url"`
		Unreachable string `json:"unreachableUrl"`
	} `json:"frame"`
	URL string `json:"url"`
}

func (t *tab) listen(ctx context.Context) error {
	if t.events != nil {
		t.events.Close()
	}
	t.events = t.conn.Listen("Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed",
		"Page.frameNavigated", "Page.navigatedWithinDocument", "Page.loadEventFired")
	if t.routes == nil {
		t.routes, t.schemas, t.names = map[string]route{}, map[string][]byte{}, map[string]string{}
	}
	if err := t.command(ctx, "Page.enable", nil, nil); err != nil {
		return err
	}
	// A window that is covered draws no frames, and so loads no charts.
	if err := t.command(ctx, "Emulation.setFocusEmulationEnabled", map[string]bool{"enabled": true}, nil); err != nil {
		return err
	}
	return t.command(ctx, "Network.enable", nil, nil)
}

// stopListening keeps the browser from holding a copy of every reply.
func (t *tab) stopListening(ctx context.Context) error {
	t.events.Close()
	return t.command(ctx, "Network.disable", nil, nil)
}

// await takes in events until there has been no news for as long as patience says.
// The network itself may never go idle.
func (t *tab) await(ctx context.Context, patience func() time.Duration) error {
	deadline := time.Now().Add(t.pace.step)
	for {
		for event, ok := t.events.Poll(); ok; event, ok = t.events.Poll() {
			if err := t.hear(ctx, event); err != nil {
				return err
			}
		}
		wait := patience()
		switch left := wait - time.Since(t.visit.lastNews); {
		case time.Now().After(deadline), left <= 0 && wait >= t.pace.step:
			return t.tooSlow()
		case left <= 0:
			return nil
		default:
			select {
			case <-t.events.Ready():
			case <-time.After(left):
			case <-t.conn.Done():
				return t.command(ctx, "Page.enable", nil, nil) // for its error
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

// awaitFor takes in events until done, or until there has been no news for that long.
func (t *tab) awaitFor(ctx context.Context, patience time.Duration, done func() bool) error {
	return t.await(ctx, func() time.Duration {
		if done() {
			return 0
		}
		return patience
	})
}

func (t *tab) hear(ctx context.Context, event devtools.Event) error {
	var n notice
	if err := event.Decode(&n); err != nil {
		return err
	}
	v := &t.visit
	call := v.pending[n.RequestID]
	switch method := event.Method; {
	case method == "Page.frameNavigated" && n.Frame.ID == t.frameID:
		*v = visit{status: v.status, charts: map[string]chart{}, pending: map[string]*pendingCall{}}
		if v.failed = n.Frame.Unreachable != ""; v.failed {
			n.Frame.URL = n.Frame.Unreachable
		}
		v.moveTo(n.Frame.URL)
	case method == "Network.responseReceived" && n.Type == "Document" && n.FrameID == t.frameID:
		v.status = n.Response.Status
	case v.url == "": // from the document before
	case method == "Page.navigatedWithinDocument" && n.FrameID == t.frameID && v.at.reportID == "":
		v.moveTo(n.URL)
	case method == "Page.loadEventFired":
		v.loaded, v.lastNews = true, time.Now()
	case method == "Network.requestWillBeSent" && n.FrameID == t.frameID: // a frame may show another report
		return t.hearRequest(ctx, n)
	case method == "Network.responseReceived" && call != nil:
		call.ok = n.Response.Status == http.StatusOK
	case call != nil:
		delete(v.pending, n.RequestID)
		v.lastNews = time.Now()
		if call.ok && call.name != callData && method == "Network.loadingFinished" {
			t.hearReply(ctx, n.RequestID, call)
		}
	}
	return nil
}

func (v *visit) moveTo(location string) {
	v.url, v.lastNews = location, time.Now()
	v.at, _ = parseAddress(location)
}

func (t *tab) hearRequest(ctx context.Context, n notice) error {
	bare, _, _ := strings.Cut(n.Request.URL, "?")
	call := &pendingCall{name: path.Base(bare), body: []byte(n.Request.Body)}
	if n.Request.Method != http.MethodPost || !slices.Contains([]string{callReport, callSchema, callSources, callData}, call.name) {
		return nil
	}
	if n.Request.HasBody && len(call.body) == 0 { // events leave long bodies out
		var err error
		if call.body, err = t.fetchBody(ctx, "Network.getRequestPostData", n.RequestID); err != nil {
			return err
		}
	}
	maps.DeleteFunc(n.Request.Headers, func(name, _ string) bool { return strings.EqualFold(name, "User-Agent") })
	t.latest = route{url: n.Request.URL, headers: n.Request.Headers}
	t.routes[call.name] = t.latest
	v := &t.visit
	v.called = true
	if call.name == callData {
		charts, err := parseCharts(call.body)
		if err != nil {
			return err
		}
		known := len(v.charts)
		for _, c := range charts {
			c.pageURL = v.at.String()
			v.charts[c.key()] = c
		}
		if len(v.charts) == known { // a chart that refreshes itself must not keep the page busy
			return nil
		}
	}
	v.pending[n.RequestID], v.lastNews = call, time.Now()
	return nil
}

// hearReply keeps what the page was told. If the browser has dropped it, bp asks for itself later.
func (t *tab) hearReply(ctx context.Context, requestID string, call *pendingCall) {
	body, err := t.fetchBody(ctx, "Network.getResponseBody", requestID)
	if err != nil {
		return
	}
	var asked struct {
		SourceID string `json:"datasourceId"`
	}
	switch {
	case call.name == callReport:
		t.visit.report = body
	case call.name == callSources:
		maps.Copy(t.names, parseSourceNames(body))
	case json.Unmarshal(call.body, &asked) == nil:
		t.schemas[asked.SourceID] = body
	}
}

func (t *tab) fetchBody(ctx context.Context, method, requestID string) ([]byte, error) {
	var reply struct {
		Request  string `json:"postData"`
		Response string `json:"body"`
		Encoded  bool   `json:"base64Encoded"`
	}
	if err := t.command(ctx, method, map[string]string{"requestId": requestID}, &reply); err != nil {
		return nil, err
	}
	if reply.Encoded {
		return base64.StdEncoding.DecodeString(reply.Request + reply.Response)
	}
	return []byte(reply.Request + reply.Response), nil
}
