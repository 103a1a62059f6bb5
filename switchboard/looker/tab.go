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

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
)

//go:embed scroll.js
var scrollScript string

// tab is the background tab that shows the report, and what it has overheard there.
type tab struct {
	conn    *devtools.Conn
	pace    pace
	events  *devtools.Events
	frameID string

	visit   visit
	routes  map[string]route // by the call's name
	latest  route
	schemas map[string][]byte // replies, by the source's id
	names   map[string]string // of sources, by their id

	lastReplyBytes int
	uncollected    int // bytes in blobs that the page may still hold
}

func signedOut() error {
	return fault.SignedOut.Errorf("the profile is signed out of Google; run `bp login`, then export again")
}

// open loads an address and returns once the report there has made a call.
func (t *tab) open(ctx context.Context, address string) error {
	if err := t.listen(ctx); err != nil {
		return err
	}
	t.visit = visit{lastNews: time.Now()}
	var navigated page.NavigateReply
	if err := t.command(ctx, "Page.navigate", page.NewNavigateArgs(address), &navigated); err != nil {
		return err
	}
	t.frameID = string(navigated.FrameID)
	if navigated.ErrorText != nil && *navigated.ErrorText == "net::ERR_ABORTED" {
		return errors.New("the address shows no page; copy the report's address from the browser's address bar")
	}
	v := &t.visit
	// The way to a report may lead through a sign-in page that moves on by itself.
	err := t.await(ctx, func() time.Duration {
		switch {
		case v.called && v.at.reportID != "", v.failed, v.url != "" && v.status >= http.StatusBadRequest:
			return 0
		case !v.loaded:
			return t.pace.step
		case v.at.reportID == "":
			return t.pace.silent
		default:
			return t.pace.mute
		}
	})
	if err != nil || v.called && v.at.reportID != "" {
		return err
	}
	return t.diagnose(ctx, navigated.ErrorText)
}

// diagnose says why the tab shows no working report.
func (t *tab) diagnose(ctx context.Context, networkError *string) error {
	v := &t.visit
	landed, err := url.Parse(v.url)
	if err != nil || v.url == "" {
		return errors.New("the report did not load; check its address, and the browser's network and proxy")
	}
	// A company's own sign-in page has an address that bp cannot know.
	asksForPassword, _ := t.run(ctx, `() => !!document.querySelector("input[type=password]")`)
	switch {
	case landed.Hostname() == "accounts.google.com" || v.status == http.StatusUnauthorized || asksForPassword.Value == true:
		return signedOut()
	case v.status >= http.StatusInternalServerError || v.status == http.StatusTooManyRequests:
		return fmt.Errorf("the report's page answered with HTTP %d; try again later", v.status)
	case v.status >= http.StatusBadRequest:
		return fmt.Errorf("the report's page answered with HTTP %d; check its address, and see `bp accounts` for who is signed in", v.status)
	case networkError != nil:
		return fmt.Errorf("the report did not load (%s); check its address, and the browser's network and proxy", *networkError)
	case v.at.reportID == "":
		return fmt.Errorf("the address leads to %s, which is not a report; check it, or sign in with `bp login`", plaintext.Line(landed.Host+landed.Path))
	default:
		return errors.New("the page made none of Looker Studio's calls; check with `bp open` and `bp screenshot` that this profile can see the report")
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
	if err := t.watch(ctx, func() bool { return len(t.visit.charts) > 0 }); err != nil {
		return err
	}
	return t.stopListening(ctx)
}

// watch scrolls through the page until its charts have asked for their data
// and got it, or have had ample time to ask.
func (t *tab) watch(ctx context.Context, complete func() bool) error {
	const lingerMs = 250
	v := &t.visit
	settle := func(incomplete time.Duration) error {
		return t.await(ctx, func() time.Duration {
			switch {
			case len(v.pending) > 0:
				return t.pace.step
			case complete():
				return t.pace.settled
			default:
				return incomplete
			}
		})
	}
	if err := t.awaitFor(ctx, t.pace.silent, func() bool { return v.loaded }); err != nil {
		return err
	}
	// The page may be laid out well after it has loaded, and a chart may ignore a passing glance.
	for _, pass := range []struct {
		dwellMs  int
		patience time.Duration
	}{{0, t.pace.settled}, {0, t.pace.silent / 4}, {0, t.pace.silent * 3 / 4}, {lingerMs, t.pace.silent / 2}} {
		if _, err := t.run(ctx, scrollScript, pass.dwellMs); err != nil {
			return err
		}
		v.lastNews = time.Now()
		if err := settle(pass.patience); err != nil || complete() {
			return err
		}
	}
	return nil
}

// returned is a script's result: a plain value, or the id of an object.
type returned struct {
	Value    any    `json:"value"`
	ObjectID string `json:"objectId"`
}

// run calls a function in a world of its own, which the page's scripts cannot reach.
func (t *tab) run(ctx context.Context, function string, args ...any) (returned, error) {
	var world page.CreateIsolatedWorldReply
	if err := t.command(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(page.FrameID(t.frameID)).SetWorldName("bp-looker"), &world); err != nil {
		return returned{}, err
	}
	arguments := make([]any, len(args))
	for i, arg := range args {
		arguments[i] = map[string]any{"value": arg}
	}
	var reply struct {
		Result    returned  `json:"result"`
		Exception *struct{} `json:"exceptionDetails"`
	}
	err := t.command(ctx, "Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": function, "executionContextId": world.ExecutionContextID,
		"arguments": arguments, "awaitPromise": true,
	}, &reply)
	if err == nil && reply.Exception != nil {
		return returned{}, errors.New("a script failed in the report's tab; run the export again")
	}
	return reply.Result, err
}

func (t *tab) command(ctx context.Context, method string, params, result any) error {
	step, cancel := context.WithTimeout(ctx, t.pace.step)
	defer cancel()
	err := t.conn.Call(step, method, params, result)
	if err != nil && ctx.Err() == nil && step.Err() != nil {
		return t.tooSlow()
	}
	return err
}

func (t *tab) tooSlow() error {
	return fmt.Errorf("the report did not answer within %v; try again later, or with a smaller --page-size", t.pace.step)
}
