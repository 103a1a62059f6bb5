package keeper

import (
	"context"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
)

// quitSettleTime is how long a browser gets, after a tab has closed, to close the rest and note that it is quitting.
const quitSettleTime = 300 * time.Millisecond

// finishQuitting closes a browser whose person has chosen Exit or Relaunch. One
// that was started with no window closes its windows then, and waits for Browser.close.
func finishQuitting(conn *connection) {
	browser, err := conn.endpoint.DialBrowser(conn.life)
	if err != nil {
		return
	}
	defer browser.Close()
	closed := browser.Listen("Target.targetDestroyed")
	browser.Send(conn.life, "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true))
	for {
		if _, err := closed.Next(conn.life); err != nil {
			return
		}
		time.Sleep(quitSettleTime)
		for more := true; more; {
			_, more = closed.Poll()
		}
		if !hasWindow(conn) && isQuitting(conn) {
			browser.Send(conn.life, "Browser.close", nil)
		}
	}
}

// isQuitting tells Exit from the closing of the last window, after which the browser is meant to run on.
// Its preferences tell, and their file would be up to ten seconds late.
func isQuitting(conn *connection) bool {
	hidden := conn.flusher.hiddenPage()
	if hidden == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(conn.life, devtools.StepTimeout)
	defer cancel()
	if hidden.Call(ctx, "Page.navigate", page.NewNavigateArgs("chrome://prefs-internals/profile.exit_type"), nil) != nil {
		return false
	}
	const read = `new Promise((resolve) => {
		const check = () => document.readyState === "complete" ? resolve(document.body.textContent) : setTimeout(check, 10);
		check();
	})`
	var reply runtime.EvaluateReply
	err := hidden.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(read).SetAwaitPromise(true), &reply)
	return err == nil && strings.Contains(string(reply.Result.Value), "Normal")
}
