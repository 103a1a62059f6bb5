package monitor

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
)

// idleTime is how long the network must be quiet to count as idle.
const idleTime = 500 * time.Millisecond

// underWay leaves out the requests that never end: a stream of events, and a fetch of
// something that may not be cached, which stays open unless the page reads it.
func (r *request) underWay() bool {
	if r.ended || strings.HasPrefix(r.headers["content-type"], "text/event-stream") {
		return false
	}
	if r.kind == "fetch" && strings.Contains(r.headers["cache-control"], "no-store") {
		return r.headers["content-length"] != strconv.FormatInt(r.bytes, 10) && time.Since(r.lastData) < idleTime
	}
	return true
}

// WaitIdle waits until no request has been under way for half a second of the wait.
func (m *Monitor) WaitIdle(ctx context.Context) error {
	began := time.Now()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		pending, lastActivity := m.pending(func(*request) bool { return true })
		if len(pending) == 0 && min(time.Since(lastActivity), time.Since(began)) >= idleTime {
			return nil
		}
		select {
		case <-ticker.C:
		case <-m.Done():
			return fault.NoBrowser.Wrap(devtools.ErrConnLost)
		case <-ctx.Done():
			return notIdle(ctx.Err(), pending)
		}
	}
}

func (m *Monitor) pending(wanted func(*request) bool) (pending []Request, lastActivity time.Time) {
	m.lockAndCatchUp()
	defer m.mu.Unlock()
	for _, r := range m.requests.items {
		if r.underWay() && wanted(r) {
			pending = append(pending, r.summary())
		}
	}
	return pending, m.requests.lastActivity
}

func notIdle(cause error, pending []Request) error {
	why := "the page keeps making requests"
	if len(pending) > 0 {
		why = fmt.Sprintf("%s %s has been pending for %d ms", pending[0].Method, shorten(showURL(pending[0].URL), 200), pending[0].Millis)
	}
	return fault.Advise(fmt.Errorf("the network did not go idle: %s (%w)", plaintext.Line(why), cause), "%s lists the requests", fault.Run("network"))
}
