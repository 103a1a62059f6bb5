package liveview

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
)

const checkTimeout = time.Minute

// openTask attaches to the task's tab. If a restart of the browser has closed that, it opens another.
func (b *browserView) openTask(ctx context.Context, browser *Browser) error {
	b.mu.Lock()
	id, address := b.task.Tab, b.task.URL
	if b.followed != "" {
		address = "" // only the connection was lost, and the person's page is still there
	}
	b.mu.Unlock()
	err := b.attach(ctx, browser, id, address)
	if errors.Is(err, devtools.ErrNoTarget) && b.task.URL != "" {
		return b.openTab(ctx, browser, b.task.URL)
	}
	return err
}

// openTab shows an address in a new tab, which takes the place of a task's closed one.
func (b *browserView) openTab(ctx context.Context, browser *Browser, address string) error {
	id, err := browser.OpenBackgroundTab(ctx)
	if err != nil {
		return err
	}
	b.update(func() {
		if b.task != nil {
			b.task.Tab = id
		}
		b.pick(id)
	})
	return b.attach(ctx, browser, id, address)
}

// endWithTaskTab ends a task whose tab has closed and cannot be opened again.
func (b *browserView) endWithTaskTab(ctx context.Context, browser *Browser, open []devtools.Target) {
	if b.task == nil || b.task.URL != "" || slices.ContainsFunc(open, func(t devtools.Target) bool { return t.ID == b.task.Tab }) {
		return
	}
	b.server.end(tabEnding(ctx, browser.Endpoint), "")
}

// tabEnding tells a tab that was closed from one that went with its browser.
func tabEnding(ctx context.Context, browser *devtools.Endpoint) Ending {
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return BrowserLost
	}
	defer conn.Close()
	if conn.Call(ctx, "Target.getTargets", target.NewGetTargetsArgs(), nil) != nil {
		return BrowserLost
	}
	return TabClosed
}

// finish answers the Done button. A task that its check finds unfinished stays open, unless the person insists.
func (v *viewer) finish(insisting bool) {
	b := v.view
	if b.task == nil || b.task.Check == nil {
		b.server.end(PressedDone, "")
		return
	}
	var already bool
	b.update(func() { already, b.checking = b.checking, true })
	if already {
		return
	}
	defer b.update(func() { b.checking = false })
	ctx, cancel := context.WithTimeout(b.ctx, checkTimeout)
	defer cancel()
	verdict := b.task.Check(ctx, b.server.TaskTab())
	if verdict.Unfinished && !insisting {
		v.tell(event{Unfinished: verdict.Text})
		return
	}
	b.server.end(PressedDone, verdict.Text)
}
