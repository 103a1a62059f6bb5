package monitor

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bp/internal/plaintext"
)

// Request is a line of the tab's list of requests.
type Request struct {
	ID      string `json:"id"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Status  int    `json:"status"`
	Type    string `json:"type"`
	Millis  int64  `json:"ms"` // so far, while it is pending
	Bytes   int64  `json:"bytes"`
	Error   string `json:"error"`
	Pending bool   `json:"pending"`
}

// String is one line, safe for a terminal.
func (r Request) String() string {
	status, remark := strconv.Itoa(r.Status), r.Error
	switch {
	case r.Status == 0 && r.Pending:
		status = "pending"
	case r.Status == 0 && r.Error == cancelled:
		status = "-"
	case r.Status == 0:
		status = "failed"
	case r.Pending:
		remark = "still open"
	}
	line := fmt.Sprintf("%-4s %-7s %-6s %-10s %6d ms %9s  %s", r.ID, status, r.Method, r.Type, r.Millis, plaintext.Bytes(r.Bytes), shorten(r.URL, 200))
	if remark != "" {
		line += "  (" + remark + ")"
	}
	return plaintext.Line(line)
}

func (r *request) summary() Request {
	took := r.took
	if !r.ended {
		took = time.Since(r.began)
	}
	return Request{
		ID: strconv.Itoa(r.number), Method: r.method, URL: r.url, Status: r.status, Type: r.kind,
		Millis: took.Milliseconds(), Bytes: r.bytes, Error: r.failure, Pending: !r.ended,
	}
}

// outcome says in a few words how a request failed.
func (r Request) outcome() string {
	if r.Status >= 400 {
		return "HTTP " + strconv.Itoa(r.Status)
	}
	return cmp.Or(r.Error, "no response")
}

// RequestFilter narrows the list of requests.
type RequestFilter struct {
	FailedOnly bool
	Text       string // the address holds it, in any case
}

// Requests is the requests of the tab's current page, oldest first.
type Requests struct {
	Requests []Request
	Dropped  int
	// Partial says that the page was loaded before the recording began.
	Partial bool
}

// Requests lists what the current page has asked for, and the requests that led to it.
func (m *Monitor) Requests(ctx context.Context, filter RequestFilter) Requests {
	m.flush(ctx)
	m.lockAndCatchUp()
	result := Requests{Requests: []Request{}, Dropped: m.requests.dropped, Partial: !m.sawPageLoad}
	var listed []Request
	for _, r := range m.requests.items {
		if !r.earlier && (r.failed() || !filter.FailedOnly) {
			listed = append(listed, r.summary())
		}
	}
	m.mu.Unlock()
	for _, r := range listed {
		// Masking comes first, or the filter could be used to guess a secret.
		if r.URL = showURL(r.URL); strings.Contains(strings.ToLower(r.URL), strings.ToLower(filter.Text)) {
			result.Requests = append(result.Requests, r)
		}
	}
	return result
}
