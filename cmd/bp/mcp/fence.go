package mcp

import (
	"context"
	"errors"
	"sync"

	"bp/devtools"
)

const requestPaused = "Fetch.requestPaused"

// fence stops a tab's redirects, links and scripts before their request for a
// forbidden page is sent. The browser itself keeps them off files and its own pages.
type fence struct {
	tab    string
	conn   *devtools.Conn
	popups popupFence

	mu      sync.Mutex
	refusal error // the last one for the tab or a pop-up, as opposed to a frame
}

// pattern picks the requests for pages that wait for a verdict.
type pattern struct {
	URL  string `json:"urlPattern"`
	Type string `json:"resourceType"`
}

func pagesAt(authority string) pattern { return pattern{"*://" + authority + "/*", "Document"} }

func raiseFence(ctx context.Context, browser *devtools.Endpoint, tab string, guard *addressGuard) (*fence, error) {
	conn, err := browser.DialTarget(ctx, tab)
	if err != nil {
		return nil, err
	}
	f := &fence{tab: tab, conn: conn}
	go screen(conn, conn.Listen(requestPaused), func(frame, address string) bool {
		refusal := guard.vet(address)
		if refusal != nil && frame == tab {
			f.refuse(refusal)
		}
		return refusal != nil
	})
	conn.Send(ctx, "Fetch.enable", map[string]any{"patterns": append(guard.configured(), pagesAt("*:*"))})
	// That reply waits for the page, which a dialog may block. This one does not, and calls are taken in order.
	if err := conn.Call(ctx, "Target.getTargetInfo", nil, nil); err != nil {
		conn.Close()
		return nil, err
	}
	return f, nil
}

// screen lets each paused request go on or stops it, until the connection ends.
func screen(conn *devtools.Conn, paused *devtools.Events, stops func(frame, address string) bool) {
	ctx := context.Background()
	for event, err := paused.Next(ctx); err == nil; event, err = paused.Next(ctx) {
		var e struct {
			RequestID, FrameID string
			Request            struct{ URL string }
		}
		if event.Decode(&e) == nil && !stops(e.FrameID, e.Request.URL) {
			conn.Send(ctx, "Fetch.continueRequest", map[string]string{"requestId": e.RequestID})
		} else {
			// Any other reason would put an error page in the place of the one that is there.
			conn.Send(ctx, "Fetch.failRequest", map[string]string{"requestId": e.RequestID, "errorReason": "Aborted"})
		}
	}
}

func (f *fence) refuse(refusal error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refusal = refusal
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
		f.popups.close()
	}
}

// fenceIn moves the connection's fence to the tab that it is about to work in.
func (c *call) fenceIn(browser *devtools.Endpoint, tab string) (current *fence, err error) {
	if c.locked(func() { current = c.fence }); current.guards(tab) {
		return current, current.watchPopups(c.ctx, browser, &c.addresses)
	}
	if current, err = raiseFence(c.ctx, browser, tab, &c.addresses); err != nil {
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
	return current, current.watchPopups(c.ctx, browser, &c.addresses)
}

// fenceNewTabs fences each background tab that the rest of the call opens, until
// that tab closes. The function that it returns says why one of them was stopped.
func (c *call) fenceNewTabs() (refusal func() error) {
	var fences []*fence
	c.ctx = devtools.WithTabSetup(c.ctx, func(ctx context.Context, browser *devtools.Endpoint, tab string) error {
		f, err := raiseFence(ctx, browser, tab, &c.addresses)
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
