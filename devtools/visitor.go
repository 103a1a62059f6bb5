package devtools

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/target"
)

// VisitorHeader marks a request to which a profile's own headers must not be added.
const VisitorHeader = "Bp-Visitor"

// WithVisitorTab runs work in a blank tab that has none of the browser's cookies or storage, and leaves none behind.
func (e *Endpoint) WithVisitorTab(ctx context.Context, work func(tab *Conn) error) error {
	browser, err := e.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	var jar target.CreateBrowserContextReply
	if err := browser.Call(ctx, "Target.createBrowserContext", target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true), &jar); err != nil {
		return err
	}
	// Such a tab needs a window of its own, which must not cover the person's.
	args := struct {
		target.CreateTargetArgs
		WindowState string `json:"windowState"`
	}{*target.NewCreateTargetArgs(BlankPage).SetBrowserContextID(jar.BrowserContextID).SetNewWindow(true).SetBackground(true), "minimized"}
	var created target.CreateTargetReply
	if err = browser.Call(ctx, "Target.createTarget", args, &created); err == nil {
		err = e.setUpTab(ctx, string(created.TargetID))
	}
	if err != nil {
		return err
	}
	return e.workIn(ctx, string(created.TargetID), func(tab *Conn) error {
		// Or the page would draw no frames.
		drawing := tab.Send(ctx, "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true))
		return errors.Join(work(tab), drawing.Wait(nil))
	})
}
