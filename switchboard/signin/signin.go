// Package signin lets a person sign in to a profile by hand, and tells later
// whether that login still holds.
package signin

import (
	"context"
	"errors"
	"strings"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/switchboard"
)

// Status is what is known of a login.
type Status string

// The statuses.
const (
	SignedIn  Status = "signed_in"
	SignedOut Status = "signed_out"
	Failed    Status = "failed"     // the site could not be checked, as when it is down
	NoBrowser Status = "no_browser" // the browser is foreign or unreachable
	Unknown   Status = "unknown"
	None      Status = "none" // there is no login to ask about
)

// Words spells a status for people.
func (s Status) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Persist returns once a browser's logins would survive a crash.
func Persist(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser) error {
	return errors.Join(browser.FlushCookies(ctx), board.StateSource(browser).AwaitStorageCommit(ctx), board.SaveKept(ctx, browser))
}

// evaluate runs a script in a tab's top frame, out of the reach of the page's own scripts.
func evaluate(ctx context.Context, tab *devtools.Conn, script string, result any) error {
	var frames page.GetFrameTreeReply
	var world page.CreateIsolatedWorldReply
	err := tab.Call(ctx, "Page.getFrameTree", nil, &frames)
	if err == nil {
		err = tab.Call(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(frames.FrameTree.Frame.ID).SetWorldName("bp-signin"), &world)
	}
	var reply runtime.EvaluateReply
	if err == nil {
		err = tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(script).SetContextID(world.ExecutionContextID).SetAwaitPromise(true).SetReturnByValue(true), &reply)
	}
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return reply.ExceptionDetails
	}
	return json.Unmarshal(reply.Result.Value, result)
}
