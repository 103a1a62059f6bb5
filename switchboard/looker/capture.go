package looker

import (
	"context"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/network"
)

// document is what bp has recorded of the tab's current page.
type document struct {
	url          string
	at           address // zero unless url is a report's
	status       int
	failed       bool // the browser shows its own error page
	loaded       bool
	called       bool
	report       []byte // getReport's reply
	charts       map[string]chart
	pending      map[network.RequestID]*pendingCall
	lastActivity time.Time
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
	if err := t.command(ctx, "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true), nil); err != nil {
		return err
	}
	return t.command(ctx, "Network.enable", nil, nil)
}

// stopListening keeps the browser from holding a copy of every reply.
func (t *tab) stopListening(ctx context.Context) error {
	t.events.Close()
	return t.command(ctx, "Network.disable", nil, nil)
}

// await takes in events until there has been no activity for as long as patience says.
// The network itself may never go idle.
func (t *tab) await(ctx context.Context, patience func() time.Duration) error {
	deadline := time.Now().Add(t.timeouts.step)
	for {
		for event, ok := t.events.Poll(); ok; event, ok = t.events.Poll() {
			if err := t.handleEvent(ctx, event); err != nil {
				return err
			}
		}
		wait := patience()
		switch left := wait - time.Since(t.document.lastActivity); {
		case time.Now().After(deadline), left <= 0 && wait >= t.timeouts.step:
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

// awaitFor takes in events until done, or until there has been no activity for that long.
func (t *tab) awaitFor(ctx context.Context, patience time.Duration, done func() bool) error {
	return t.await(ctx, func() time.Duration {
		if done() {
			return 0
		}
		return patience
	})
}
