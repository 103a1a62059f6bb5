package devtools

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"
)

// ScratchTabArgs are those of Target.createTarget for a tab that is needed only for a moment.
type ScratchTabArgs struct {
	target.CreateTargetArgs
	Hidden      bool                `json:"hidden,omitempty"`
	WindowState browser.WindowState `json:"windowState,omitempty"`
	// IsScratch has a keeper close the tab if the connection that made it ends first. A browser ignores it.
	IsScratch bool `json:"bpScratch,omitempty"`
}

// WithScratchTab runs work in a new blank background tab, and closes the tab even when ctx has ended.
func (e *Endpoint) WithScratchTab(ctx context.Context, work func(tab *Conn) error) error {
	browser, err := e.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	return e.withScratchTab(ctx, browser, work)
}

func (e *Endpoint) withScratchTab(ctx context.Context, browser *Conn, work func(tab *Conn) error) error {
	id, err := e.createOutOfSight(ctx, browser, true)
	if err == nil {
		err = e.setUpTab(ctx, id)
	}
	if err != nil {
		return err
	}
	return e.workIn(ctx, id, func(tab *Conn) error {
		if e.IsOnDesktop() {
			if err := KeepDrawing(ctx, tab); err != nil {
				return err
			}
		}
		return work(tab)
	})
}

// WithHiddenPage is WithScratchTab for work that needs no window. Nothing is drawn for such a page, and it stays out of the history.
func (e *Endpoint) WithHiddenPage(ctx context.Context, work func(page *Conn) error) error {
	browser, err := e.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	id, err := createTab(ctx, browser, HiddenPage())
	if isRefusal(err) {
		return e.withScratchTab(ctx, browser, work)
	} else if err != nil {
		return err
	}
	return e.workIn(ctx, id, work)
}

// HiddenPage asks for a page with no tab. The browser refuses while no tab is open, and the headless shell makes a tab all the same.
func HiddenPage() ScratchTabArgs {
	return ScratchTabArgs{CreateTargetArgs: *target.NewCreateTargetArgs(BlankPage).SetBackground(true), Hidden: true, IsScratch: true}
}

// createTab outlasts ctx for a while: the browser makes the tab anyway, and only its reply says which to close.
func createTab(ctx context.Context, browser *Conn, args ScratchTabArgs) (id string, err error) {
	opening, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(StepTimeout, cancel) })()
	var created target.CreateTargetReply
	if err = browser.Call(opening, "Target.createTarget", args, &created); opening.Err() != nil {
		err = ctx.Err()
	}
	return string(created.TargetID), err
}

func (e *Endpoint) workIn(ctx context.Context, id string, work func(tab *Conn) error) (err error) {
	defer func() {
		if closeErr := e.CloseTabs(context.WithoutCancel(ctx), id); !errors.Is(err, ErrConnLost) {
			err = errors.Join(err, closeErr)
		}
	}()
	tab, err := e.DialTarget(ctx, id)
	if err != nil {
		return err
	}
	defer tab.Close()
	return work(tab)
}
