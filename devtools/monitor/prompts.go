package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/browser"

	"bp/devtools"
)

// No event tells that the browser is asking a person for something, and a page could detect a wrapper
// around its functions. But the browser counts such things, for all its tabs together, in histograms.
const (
	permissionRequests = "ContentSettings.PermissionRequested"
	// passwordForms counts the box for an HTTP password, and the sign-in forms of pages.
	passwordForms = "PasswordManager.FormVisited.PerProfileType"
)

// counter follows one histogram.
type counter struct {
	name string

	mu     sync.Mutex
	last   *devtools.Pending
	readAt time.Time
}

func (c *counter) read(ctx context.Context, tab *devtools.Conn) {
	c.last, c.readAt = tab.Send(ctx, "Browser.getHistogram", browser.NewGetHistogramArgs(c.name)), time.Now()
}

// start begins to count, unless the last reading is younger than maxAge.
func (c *counter) start(ctx context.Context, tab *devtools.Conn, maxAge time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) >= maxAge {
		c.read(ctx, tab)
	}
}

// risen returns the buckets that have grown since the last reading.
func (c *counter) risen(ctx context.Context, tab *devtools.Conn) map[int]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before, knewBefore := countsOf(c.last)
	c.read(ctx, tab)
	now, _ := countsOf(c.last)
	risen := map[int]bool{}
	for bucket, count := range now {
		if knewBefore && count > before[bucket] {
			risen[bucket] = true
		}
	}
	return risen
}

func countsOf(reading *devtools.Pending) (counts map[int]int, known bool) {
	var reply browser.GetHistogramReply
	err := reading.Wait(&reply)
	_, noneYet := errors.AsType[*devtools.CallError](err)
	counts = map[int]int{}
	for _, bucket := range reply.Histogram.Buckets {
		counts[bucket.Low] = bucket.Count
	}
	return counts, err == nil || noneYet
}
