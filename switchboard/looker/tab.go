package looker

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
)

//go:embed scroll.js
var scrollScript string

// tab is the background tab that shows the report, and what bp has recorded there.
type tab struct {
	conn     *devtools.Conn
	timeouts timeouts
	events   *devtools.Events
	frameID  page.FrameID

	document document
	routes   map[string]route // by the call's name
	latest   route
	schemas  map[string][]byte // replies, by the source's id
	names    map[string]string // of sources, by their id

	lastReplyBytes int
	uncollected    int // bytes in blobs that the page may still hold
}

func signedOut() error {
	return fault.Advise(fault.SignedOut.Errorf("the profile is signed out of Google"), "run %s, then export again", fault.Run("login"))
}

// open loads an address and returns once the report there has made a call.
func (t *tab) open(ctx context.Context, address string) error {
	if err := t.listen(ctx); err != nil {
		return err
	}
	t.document = document{lastActivity: time.Now()}
	var navigated page.NavigateReply
	if err := t.command(ctx, "Page.navigate", page.NewNavigateArgs(address), &navigated); err != nil {
		return err
	}
	t.frameID = navigated.FrameID
	if navigated.ErrorText != nil && *navigated.ErrorText == "net::ERR_ABORTED" {
		return errors.New("the address shows no page; copy the report's address from the browser's address bar")
	}
	doc := &t.document
	// The way to a report may lead through a sign-in page that moves on by itself.
	err := t.await(ctx, func() time.Duration {
		switch {
		case doc.called && doc.at.reportID != "", doc.failed, doc.url != "" && doc.status >= http.StatusBadRequest:
			return 0
		case !doc.loaded:
			return t.timeouts.step
		case doc.at.reportID == "":
			return t.timeouts.lateChart
		default:
			return t.timeouts.firstCall
		}
	})
	if err != nil || doc.called && doc.at.reportID != "" {
		return err
	}
	return t.diagnose(ctx, navigated.ErrorText)
}

// diagnose says why the tab shows no working report.
func (t *tab) diagnose(ctx context.Context, networkError *string) error {
	doc := &t.document
	landed, err := url.Parse(doc.url)
	if err != nil || doc.url == "" {
		return errors.New("the report did not load; check its address, and the browser's network and proxy")
	}
	// A company's own sign-in page has an address that bp cannot know.
	asksForPassword, _ := t.run(ctx, `() => !!document.querySelector("input[type=password]")`)
	switch {
	case landed.Hostname() == "accounts.google.com" || doc.status == http.StatusUnauthorized || string(asksForPassword.Value) == "true":
		return signedOut()
	case doc.status >= http.StatusInternalServerError || doc.status == http.StatusTooManyRequests:
		return fmt.Errorf("the report's page answered with HTTP %d; try again later", doc.status)
	case doc.status >= http.StatusBadRequest:
		return fault.Advise(fmt.Errorf("the report's page answered with HTTP %d", doc.status), "check its address, and see %s for who is signed in", fault.Run("accounts"))
	case networkError != nil:
		return fmt.Errorf("the report did not load (%s); check its address, and the browser's network and proxy", *networkError)
	case doc.at.reportID == "":
		return fault.Advise(fmt.Errorf("the address leads to %s, which is not a report", plaintext.Line(landed.Host+landed.Path)), "check it, or sign in with %s", fault.Run("login"))
	default:
		return fault.Advise(errors.New("the page made none of Looker Studio's calls"), "check with %s and %s that this profile can see the report", fault.Run("open"), fault.Run("screenshot"))
	}
}

// reload gets a fresh token for a call.
func (t *tab) reload(ctx context.Context, address, call string) error {
	t.routes = map[string]route{}
	if err := t.open(ctx, address); err != nil {
		return err
	}
	if call == callReport { // the walk through the pages is still to come
		return nil
	}
	if err := t.watch(ctx, func() bool { return len(t.document.charts) > 0 }); err != nil {
		return err
	}
	return t.stopListening(ctx)
}

// watch scrolls through the page until its charts have asked for their data
// and got it, or have had ample time to ask.
func (t *tab) watch(ctx context.Context, complete func() bool) error {
	const lingerMs = 250
	doc := &t.document
	settle := func(incomplete time.Duration) error {
		return t.await(ctx, func() time.Duration {
			switch {
			case len(doc.pending) > 0:
				return t.timeouts.step
			case complete():
				return t.timeouts.settled
			default:
				return incomplete
			}
		})
	}
	if err := t.awaitFor(ctx, t.timeouts.lateChart, func() bool { return doc.loaded }); err != nil {
		return err
	}
	// The page may be laid out well after it has loaded, and a chart may ignore a passing glance.
	for _, pass := range []struct {
		dwellMs  int
		patience time.Duration
	}{{0, t.timeouts.settled}, {0, t.timeouts.lateChart / 4}, {0, t.timeouts.lateChart * 3 / 4}, {lingerMs, t.timeouts.lateChart / 2}} {
		if _, err := t.run(ctx, scrollScript, pass.dwellMs); err != nil {
			return err
		}
		doc.lastActivity = time.Now()
		if err := settle(pass.patience); err != nil || complete() {
			return err
		}
	}
	return nil
}

// run calls a function in a world of its own, which the page's scripts cannot reach.
func (t *tab) run(ctx context.Context, function string, args ...any) (runtime.RemoteObject, error) {
	var world page.CreateIsolatedWorldReply
	if err := t.command(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(t.frameID).SetWorldName("bp-looker"), &world); err != nil {
		return runtime.RemoteObject{}, err
	}
	call := runtime.NewCallFunctionOnArgs(function).SetExecutionContextID(world.ExecutionContextID).SetAwaitPromise(true)
	for _, arg := range args {
		value, err := json.Marshal(arg)
		if err != nil {
			return runtime.RemoteObject{}, err
		}
		call.Arguments = append(call.Arguments, runtime.CallArgument{Value: value})
	}
	var reply runtime.CallFunctionOnReply
	err := t.command(ctx, "Runtime.callFunctionOn", call, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		return runtime.RemoteObject{}, errors.New("a script failed in the report's tab; run the export again")
	}
	return reply.Result, err
}

func (t *tab) command(ctx context.Context, method string, params, result any) error {
	step, cancel := context.WithTimeout(ctx, t.timeouts.step)
	defer cancel()
	err := t.conn.Call(step, method, params, result)
	if err != nil && ctx.Err() == nil && step.Err() != nil {
		return t.tooSlow()
	}
	return err
}

func (t *tab) tooSlow() error {
	return fault.Advise(fmt.Errorf("the report did not answer within %v", t.timeouts.step), "try again later, or with a smaller %s", fault.Retry("page-size", ""))
}
