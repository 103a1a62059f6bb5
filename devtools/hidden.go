package devtools

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/target"
)

// WithHiddenPage is WithScratchTab for work that needs no window. Nothing is drawn for such
// a page, it stays out of the history, and the browser closes it if this process dies.
func (e *Endpoint) WithHiddenPage(ctx context.Context, work func(page *Conn) error) error {
	browser, err := e.DialSameBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	var created target.CreateTargetReply
	err = browser.Call(ctx, "Target.createTarget", map[string]any{"url": BlankPage, "hidden": true, "background": true}, &created)
	if _, refused := errors.AsType[*CallError](err); refused { // as it is while no tab is open
		return e.WithScratchTab(ctx, work)
	} else if err != nil {
		return err
	}
	return e.workIn(ctx, string(created.TargetID), work) // an older browser ignores "hidden", and makes a tab
}
