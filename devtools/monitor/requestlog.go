package monitor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
)

const (
	maxRequests      = 1000
	maxHeaderBytes   = 8 << 10
	maxKeptBodyBytes = 16 << 10
	maxRedirects     = 32
	kindDocument     = "document"
	cancelled        = "cancelled"
)

// request is one request and its response. Each step of a redirect is a request of its own.
type request struct {
	number       int
	chain        *chain
	wireIndex    int // into the chain's headers
	source       *source
	frame        page.FrameID
	loader       network.LoaderID
	method, url  string
	kind         string
	body         string
	hasBody      bool
	sentHeaders  headers // as the page gave them
	headers      headers // of the response, as the page may see them
	began        time.Time
	browserStart network.MonotonicTime

	status   int
	bytes    int64
	lastData time.Time
	failure  string
	ended    bool
	took     time.Duration
	reported bool // as a problem
	earlier  bool // it belongs to a page that the tab has left
}

func (r *request) failed() bool {
	return r.status >= http.StatusBadRequest || r.failure != "" && r.failure != cancelled
}

// chain is a request with its redirects, which share one of the browser's ids. The headers
// that went over the wire, cookies among them, come in events of their own, and may come first.
type chain struct {
	id             network.RequestID
	last           *request
	sent, received []headers
}

type requestLog struct {
	boundedList[*request]
	chains       map[network.RequestID]*chain
	unclaimed    []*chain // the latest that began with their headers
	count        int
	dropped      int // of the current page
	lastActivity time.Time
}

func newRequestLog() requestLog {
	important := func(r *request) bool { return !r.earlier && (r.failed() || !r.ended) }
	return requestLog{boundedList: boundedList[*request]{limit: maxRequests, important: important}, chains: map[network.RequestID]*chain{}, lastActivity: time.Now()}
}

func (l *requestLog) find(id network.RequestID) *request {
	if known := l.chains[id]; known != nil {
		return known.last
	}
	return nil
}

func (l *requestLog) chainOf(id network.RequestID) *chain {
	if known := l.chains[id]; known != nil {
		return known
	}
	created := &chain{id: id}
	l.chains[id] = created
	if l.unclaimed = append(l.unclaimed, created); len(l.unclaimed) > maxRequests/4 {
		if oldest := l.unclaimed[0]; oldest.last == nil {
			delete(l.chains, oldest.id)
		}
		l.unclaimed = slices.Delete(l.unclaimed, 0, 1)
	}
	return created
}

func (l *requestLog) append(id network.RequestID, r *request) {
	l.count++
	r.number, r.chain, r.began, r.url = l.count, l.chainOf(id), time.Now(), shorten(r.url, maxURLBytes)
	r.chain.last, l.lastActivity = r, r.began
	dropped, full := l.add(r)
	if full && !dropped.earlier {
		l.dropped++
	}
	if full && dropped.chain.last == dropped {
		delete(l.chains, dropped.chain.id)
	}
}

func (l *requestLog) begin(s *source, e *network.RequestWillBeSentReply) {
	if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "chrome") {
		return
	}
	r := &request{
		source: s, frame: valueOf(e.FrameID), loader: e.LoaderID, method: shorten(e.Request.Method, 32), url: e.Request.URL,
		kind: cmp.Or(strings.ToLower(string(e.Type)), "other"), sentHeaders: readHeaders(e.Request.Headers), browserStart: e.Timestamp,
		hasBody: valueOf(e.Request.HasPostData), body: shorten(valueOf(e.Request.PostData), maxKeptBodyBytes), //nolint:staticcheck // its successor holds the same bytes, in parts
	}
	if before := l.find(e.RequestID); before != nil {
		if e.RedirectResponse == nil { // a frame's or worker's own session tells of it again
			return
		}
		before.status, before.headers = e.RedirectResponse.Status, readHeaders(e.RedirectResponse.Headers)
		before.bytes = int64(e.RedirectResponse.EncodedDataLength)
		l.end(before, e.Timestamp)
		if r.wireIndex = before.wireIndex; e.RedirectHasExtraInfo {
			r.wireIndex++
		} else {
			before.wireIndex = -1
		}
	}
	l.append(e.RequestID, r)
}

func (l *requestLog) addSentHeaders(e *network.RequestWillBeSentExtraInfoReply) {
	if c := l.chainOf(e.RequestID); len(c.sent) < maxRedirects {
		c.sent = append(c.sent, readHeaders(e.Headers))
	}
}

func (m *Monitor) headersReceived(e *network.ResponseReceivedExtraInfoReply) {
	c := m.requests.chainOf(e.RequestID)
	if len(c.received) < maxRedirects {
		c.received = append(c.received, readHeaders(e.Headers))
	}
	// A page that the browser asks a password for may get no other event.
	if r := c.last; r != nil && r.status == 0 && e.StatusCode == http.StatusUnauthorized {
		r.status = e.StatusCode
		m.noteIfFailed(r)
	}
}

func (m *Monitor) responded(s *source, e *network.ResponseReceivedReply) {
	if r := m.requests.find(e.RequestID); r != nil {
		r.source, r.status, r.headers = s, e.Response.Status, readHeaders(e.Response.Headers)
		r.lastData, m.requests.lastActivity = time.Now(), time.Now()
		m.noteIfFailed(r)
	}
}

func (l *requestLog) addData(e *network.DataReceivedReply) {
	if r := l.find(e.RequestID); r != nil && !r.ended {
		r.bytes, r.lastData = r.bytes+int64(e.DataLength), time.Now()
	}
}

func (l *requestLog) finish(s *source, e *network.LoadingFinishedReply) {
	if r := l.find(e.RequestID); r != nil {
		r.source, r.bytes = s, cmp.Or(r.bytes, int64(e.EncodedDataLength))
		if r.failure == cancelled { // it has outlived its page
			r.failure = ""
		}
		l.end(r, e.Timestamp)
	}
}

func (m *Monitor) loadingFailed(e *network.LoadingFailedReply) {
	r := m.requests.find(e.RequestID)
	if r == nil {
		return
	}
	switch {
	case e.CORSErrorStatus != nil:
		r.failure = "blocked by CORS: " + string(e.CORSErrorStatus.CORSError)
	case e.BlockedReason != "" && e.BlockedReason != network.BlockedReasonOther:
		r.failure = "blocked: " + string(e.BlockedReason)
	case e.ErrorText != "net::ERR_ABORTED":
		r.failure = e.ErrorText
	case r.status == 0: // with a response, as for a 204 or a download, it has only ended early
		r.failure = cancelled
	}
	m.requests.end(r, e.Timestamp)
	m.noteIfFailed(r)
}

// end takes the browser's own time of the end, or 0.
func (l *requestLog) end(r *request, at network.MonotonicTime) {
	r.ended, r.took, l.lastActivity = true, time.Since(r.began), time.Now()
	if at > 0 && r.browserStart > 0 {
		r.took = max(0, time.Duration(float64(at-r.browserStart)*float64(time.Second)))
	}
}

// abandon ends the pending requests of a page, frame or worker that has gone, of which the browser says no more.
func (l *requestLog) abandon(gone func(*request) bool) {
	for _, r := range l.items {
		if !r.ended && gone(r) {
			if l.end(r, 0); r.status == 0 {
				r.failure = cancelled
			}
		}
	}
}

// startPage hides the requests of earlier pages from the list. Their ids still work, since a report may have named them.
func (l *requestLog) startPage(loader network.LoaderID) (sawItsRequest bool) {
	for _, r := range l.items {
		r.earlier = r.earlier || r.loader != loader
		sawItsRequest = sawItsRequest || !r.earlier
	}
	l.abandon(func(r *request) bool { return r.earlier })
	l.dropped = 0
	return sawItsRequest
}
