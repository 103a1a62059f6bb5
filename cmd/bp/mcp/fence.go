package mcp

import (
	"context"
	"errors"
	"sync"

	"bp/devtools"
)

// fence stops a tab's redirects, links and scripts before their request for a
// forbidden page is sent. The browser itself keeps them off files and its own pages.
type fence struct {
	tab  string
	conn *devtools.Conn

	mu      sync.Mutex
	refusal error // the last one for the tab itself, as opposed to a frame
}

func raiseFence(ctx context.Context, browser *devtools.Endpoint, tab string, vet func(string) error) (*fence, error) {
	conn, err := browser.DialTarget(ctx, tab)
	if err != nil {
		return nil, err
	}
	f := &fence{tab: tab, conn: conn}
	go f.watch(conn.Listen("Fetch.requestPaused"), vet)
	// Only a page whose address may name a port waits for a verdict.
	conn.Send(ctx, "Fetch.enable", map[string]any{"patterns": []map[string]string{{"urlPattern": "*://*:*", "resourceType": "Document"}}})
	// That reply waits for the page, which a dialog may block. This one does not, and calls are taken in order.
	if err := conn.Call(ctx, "Target.getTargetInfo", nil, nil); err != nil {
		conn.Close()
		return nil, err
	}
	return f, nil
}

// watch lasts until the tab or the fence is closed.
func (f *fence) watch(paused *devtools.Events, vet func(string) error) {
	ctx := context.Background()
	for event, err := paused.Next(ctx); err == nil; event, err = paused.Next(ctx) {
		var e struct {
			RequestID, FrameID string
			Request            struct{ URL string }
		}
		refusal := errors.Join(event.Decode(&e), vet(e.Request.URL))
		if refusal == nil {
			f.conn.Send(ctx, "Fetch.continueRequest", map[string]string{"requestId": e.RequestID})
			continue
		}
		if e.FrameID == f.tab {
			f.mu.Lock()
			f.refusal = refusal
			f.mu.Unlock()
		}
		// Any other reason would put an error page in the place of the one that is there.
		f.conn.Send(ctx, "Fetch.failRequest", map[string]string{"requestId": e.RequestID, "errorReason": "Aborted"})
	}
}

// takeRefusal says why the tab was stopped since it was last asked, if it was.
func (f *fence) takeRefusal() (refusal error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	refusal, f.refusal = f.refusal, nil
	return refusal
}

func (f *fence) guards(tab string) bool {
	if f == nil || f.tab != tab {
		return false
	}
	select {
	case <-f.conn.Done():
		return false
	default:
		return true
	}
}

func (f *fence) close() {
	if f != nil {
		f.conn.Close()
	}
}

// fenceIn moves the connection's fence to the tab that it is about to work in.
func (c *call) fenceIn(browser *devtools.Endpoint, tab string) (current *fence, err error) {
	if c.locked(func() { current = c.fence }); current.guards(tab) {
		return current, nil
	}
	if current, err = raiseFence(c.ctx, browser, tab, c.addresses.vet); err != nil {
		return nil, err
	}
	c.locked(func() {
		if c.fence.guards(tab) { // a call beside this one was quicker
			current.close()
			current = c.fence
		} else {
			c.fence.close()
			c.fence = current
		}
	})
	return current, nil
}

// fenceNewTabs fences each background tab that the rest of the call opens, until
// that tab closes. The function that it returns says why one of them was stopped.
func (c *call) fenceNewTabs() (refusal func() error) {
	var fences []*fence
	c.ctx = devtools.WithTabSetup(c.ctx, func(ctx context.Context, browser *devtools.Endpoint, tab string) error {
		f, err := raiseFence(ctx, browser, tab, c.addresses.vet)
		if err == nil {
			c.locked(func() { fences = append(fences, f) })
		}
		return err
	})
	return func() (err error) {
		c.locked(func() {
			for _, f := range fences {
				err = errors.Join(err, f.takeRefusal())
			}
		})
		return err
	}
}
