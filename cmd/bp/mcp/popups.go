package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"bp/devtools"
)

// popupWatch is how long after a call pop-ups are still stopped. A page may open one for five seconds after a click.
const popupWatch = time.Minute

// popupFence stops the first request of a tab's pop-ups, which comes before
// anyone can attach to them. Only the browser as a whole sees that request, and
// it then shows every tab's. So this fence holds up none but those for a
// configured port, and it is down while the agent is idle.
type popupFence struct {
	mu       sync.Mutex
	conn     *devtools.Conn
	patterns []pattern
	lapse    *time.Timer
}

// watchPopups raises the pop-up fence, or keeps it up.
func (f *fence) watchPopups(ctx context.Context, browser *devtools.Endpoint, guard *addressGuard) error {
	p, patterns := &f.popups, guard.configured()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conn != nil && slices.Equal(patterns, p.patterns) && p.lapse.Reset(popupWatch) {
		return nil
	}
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return err
	}
	go screen(conn, conn.Listen(requestPaused), func(frame, address string) bool { return f.stopsPopup(conn, frame, guard.vet(address)) })
	if err := conn.Call(ctx, "Fetch.enable", map[string]any{"patterns": patterns}, nil); err != nil {
		conn.Close()
		return err
	}
	if p.conn != nil {
		p.conn.Close()
	}
	p.conn, p.patterns, p.lapse = conn, patterns, time.AfterFunc(popupWatch, conn.Close)
	return nil
}

func (p *popupFence) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conn != nil {
		p.conn.Close()
	}
}

// stopsPopup closes a frame with a refused address if it is a tab that came from the fenced one.
func (f *fence) stopsPopup(browser *devtools.Conn, frame string, refusal error) bool {
	ctx, cancel := context.WithTimeout(context.Background(), devtools.StepTimeout)
	defer cancel()
	var open struct {
		TargetInfos []struct{ TargetID, OpenerID string }
	}
	if refusal == nil || browser.Call(ctx, "Target.getTargets", nil, &open) != nil {
		return false
	}
	openers := map[string]string{}
	for _, target := range open.TargetInfos {
		openers[target.TargetID] = target.OpenerID
	}
	tab := frame
	for range openers { // tabs can be each other's openers
		if tab = openers[tab]; tab == f.tab {
			f.refuse(fmt.Errorf("its new tab was closed: %w", refusal))
			browser.Send(ctx, "Target.closeTarget", map[string]string{"targetId": frame})
			return true
		}
	}
	return false
}
