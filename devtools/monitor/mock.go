package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/intercept"
	"bp/internal/fault"
	"bp/internal/plaintext"
)

// The limits of a tab's mocks.
const (
	MaxMockBytes = 8 << 20 // of all their bodies together
	maxMocks     = 100
)

// Mock answers the tab's requests in place of the server.
type Mock struct {
	// Pattern is text that the address holds. If it has a *, which stands for any text, it must
	// match the whole address, with or without its query, or the part from the path on.
	Pattern     string `json:"pattern"`
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"content_type,omitempty"` // by default, what the body looks like
	Abort       bool   `json:"abort,omitempty"`
	Bytes       int    `json:"bytes"`
	Hits        int    `json:"hits"`
	Body        []byte `json:"-"`
	// Allow vets the address of a page before the mock stands in for it, since its scripts would run as that site's. Nil allows all.
	Allow func(address string) error `json:"-"`
}

// String is one line, safe for a terminal.
func (k Mock) String() string {
	answer := fmt.Sprintf("%d, %s of %s", k.Status, plaintext.Bytes(int64(k.Bytes)), k.ContentType)
	if k.Abort {
		answer = "aborted"
	}
	return plaintext.Line(fmt.Sprintf("%s  %s  (hits: %d)", k.Pattern, answer, k.Hits))
}

// Check finds what is wrong with a mock without a browser.
func (k Mock) Check() error {
	switch {
	case strings.TrimSpace(k.Pattern) == "" || len(k.Pattern) > maxURLBytes:
		return fault.Usage.Errorf("a mock needs a pattern of up to %d bytes, such as '*/api/items*'", maxURLBytes)
	case k.Abort && (k.Status != 0 || len(k.Body) > 0):
		return fault.Usage.Errorf("a mock that aborts has no status or body; give one or the other")
	case k.Status != 0 && (k.Status < 200 || k.Status > 599):
		return fault.Usage.Errorf("a mock's status must be from 200 to 599, not %d", k.Status)
	case len(k.Body) > MaxMockBytes:
		return fault.Usage.Errorf("a mock's body may have at most %d MB", MaxMockBytes>>20)
	case strings.ContainsAny(k.ContentType, "\r\n\x00"):
		return fault.Usage.Errorf("a mock's content type must be one line")
	}
	return nil
}

func (k Mock) matches(address string) bool {
	if !strings.Contains(k.Pattern, "*") {
		return strings.Contains(address, k.Pattern)
	}
	_, fromHost, _ := strings.Cut(address, "://")
	for _, part := range []string{address, fromHost, fromHost[max(0, strings.Index(fromHost, "/")):]} {
		bare, _, _ := strings.Cut(part, "?")
		if intercept.MatchURL(k.Pattern, part) || intercept.MatchURL(k.Pattern, bare) {
			return true
		}
	}
	return false
}

// AddMock replaces a mock with the same pattern. Where several match a request, the newest answers.
func (m *Monitor) AddMock(ctx context.Context, mock Mock) (Mock, error) {
	if err := mock.Check(); err != nil {
		return mock, err
	}
	if !mock.Abort {
		mock.Status, mock.Bytes = cmp.Or(mock.Status, http.StatusOK), len(mock.Body)
		if mock.ContentType == "" && json.Valid(mock.Body) {
			mock.ContentType = "application/json"
		}
		mock.ContentType = cmp.Or(mock.ContentType, http.DetectContentType(mock.Body))
	}
	return mock, m.changeMocks(ctx, func(mocks []*Mock) ([]*Mock, error) {
		mocks = append(slices.DeleteFunc(mocks, func(old *Mock) bool { return old.Pattern == mock.Pattern }), new(mock))
		size := 0
		for _, k := range mocks {
			size += k.Bytes
		}
		if len(mocks) > maxMocks || size > MaxMockBytes {
			err := fault.Usage.Errorf("a tab may have at most %d mocks, of %d MB together", maxMocks, MaxMockBytes>>20)
			return nil, fault.Advise(err, "%s ends them", fault.Run("mock").With("clear", ""))
		}
		return mocks, nil
	})
}

// ClearMocks ends the mock with that pattern, or all if it is empty, and says how many there were.
func (m *Monitor) ClearMocks(ctx context.Context, pattern string) (count int, err error) {
	err = m.changeMocks(ctx, func(mocks []*Mock) ([]*Mock, error) {
		kept := slices.DeleteFunc(mocks, func(old *Mock) bool { return pattern == "" || old.Pattern == pattern })
		count = len(mocks) - len(kept)
		return kept, nil
	})
	return count, err
}

// Mocks lists the tab's mocks, oldest first.
func (m *Monitor) Mocks() []Mock {
	m.mu.Lock()
	defer m.mu.Unlock()
	list := []Mock{}
	for _, mock := range m.mocks {
		list = append(list, *mock)
	}
	return list
}

func (m *Monitor) changeMocks(ctx context.Context, change func([]*Mock) ([]*Mock, error)) error {
	m.configuring.Lock()
	defer m.configuring.Unlock()
	m.lockAndCatchUp()
	changed, err := change(slices.Clone(m.mocks))
	var waits []func() error
	if err == nil {
		hadMocks := len(m.mocks) > 0
		m.mocks = changed
		for s := range m.sources {
			waits = append(waits, m.sendMocks(ctx, s, hadMocks))
		}
	}
	m.mu.Unlock()
	for _, wait := range waits {
		if failure := wait(); !errors.Is(failure, devtools.ErrConnLost) || m.tab.Ended() { // a frame may go at any time
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// sendMocks starts or stops the interception of a target's requests, if that has to change. The mutex is held.
func (m *Monitor) sendMocks(ctx context.Context, s *source, hadMocks bool) (wait func() error) {
	wanted := len(m.mocks) > 0
	// A service worker serves other tabs too, and its own requests are left alone.
	if wanted == hadMocks || s.kind == kindServiceWorker {
		return func() error { return nil }
	}
	// A request that a cache or a service worker answers is never paused.
	s.Send(m.ctx, "Network.setCacheDisabled", network.NewSetCacheDisabledArgs(wanted))
	bypass := s.Send(ctx, "Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(wanted))
	if !s.hasDocuments() { // a worker's requests are paused with its frame's
		return func() error { return nil }
	}
	if !wanted {
		s.mockRule.Remove()
		return func() error { return bypass.Wait(nil) }
	}
	s.mockRule = intercept.Start(ctx, s.Conn, intercept.Rule{Patterns: intercept.Everything(), OnRequest: m.answerByMock})
	return s.mockRule.Wait
}

func (m *Monitor) answerByMock(_ context.Context, request *intercept.Request) intercept.Verdict {
	asked := readHeaders(request.Request.Headers)
	isPreflight := request.Request.Method == http.MethodOptions && asked["access-control-request-method"] != ""
	mock, found := m.findMock(request.Request.URL, !isPreflight)
	if !found || request.ResourceType == network.ResourceTypeDocument && mock.Allow != nil && mock.Allow(request.Request.URL) != nil {
		return intercept.Continue()
	}
	answer := map[string]string{"Cache-Control": "no-cache"}
	if origin := asked["origin"]; origin != "" {
		answer["Access-Control-Allow-Origin"], answer["Access-Control-Allow-Credentials"] = origin, "true"
	}
	switch {
	case isPreflight:
		answer["Access-Control-Allow-Methods"], answer["Access-Control-Allow-Headers"] = asked["access-control-request-method"], asked["access-control-request-headers"]
		answer["Access-Control-Max-Age"] = "0" // or the real request would go unasked once the mock has ended
		return intercept.Fulfil(http.StatusNoContent, answer, nil)
	case mock.Abort:
		return intercept.Fail(network.ErrorReasonFailed)
	default:
		answer["Content-Type"] = mock.ContentType
		return intercept.Fulfil(mock.Status, answer, mock.Body)
	}
}

func (m *Monitor) findMock(address string, countHit bool) (Mock, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mock := range slices.Backward(m.mocks) {
		if mock.matches(address) {
			if countHit {
				mock.Hits++
			}
			return *mock, true
		}
	}
	return Mock{}, false
}
