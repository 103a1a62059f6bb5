package signin

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

const (
	// quietTime is how long a page must make no request before its redirects count as settled.
	quietTime = 1500 * time.Millisecond
	// lateTime is how long an open request, a timed redirect or a missing text is waited for.
	lateTime = 5 * time.Second
	// restlessTime ends the wait for a page that never stops making requests.
	restlessTime = 10 * time.Second
	pollTime     = 50 * time.Millisecond

	aborted = "net::ERR_ABORTED"
)

//go:embed survey.js
var surveyScript string

// sight is where a visit ended, and what was there.
type sight struct {
	URL              string
	HasForm, HasText bool

	status   int    // of the last document
	netError string // such as net::ERR_CONNECTION_REFUSED
}

func survey(ctx context.Context, tab *devtools.Conn, expect string, into *sight) error {
	argument, _ := json.Marshal(expect) // a string always encodes
	return evaluate(ctx, tab, fmt.Sprintf("(%s\n)(%s)", strings.TrimRight(surveyScript, ";\r\n"), argument), into)
}

// visit follows one tab from its first request until it has settled.
type visit struct {
	sight
	tab      *devtools.Conn
	events   *devtools.Events
	frame    string
	document string               // the id of the request for the top document
	pending  map[string]time.Time // when each open request began
	parsed   time.Time            // zero while a document is on its way
	shown    *sight               // the last document that was parsed
	calm     time.Time            // when the page will have been quiet for long enough
}

// look loads an address in a background tab and reports where it settles.
func look(ctx context.Context, browser *devtools.Endpoint, address, expect string) (seen sight, err error) {
	err = browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		v := &visit{tab: tab, pending: map[string]time.Time{}}
		defer func() { seen = v.sight }()
		return v.run(ctx, address, expect)
	})
	return seen, err
}

func (v *visit) run(ctx context.Context, address, expect string) error {
	v.events = v.tab.Listen("Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed",
		"Page.domContentEventFired", "Page.navigatedWithinDocument", "Page.frameScheduledNavigation", "Page.javascriptDialogOpening", "Fetch.requestPaused", "Fetch.authRequired")
	v.tab.Send(ctx, "Page.enable", nil)
	v.tab.Send(ctx, "Network.enable", nil)
	v.tab.Send(ctx, "Network.setCacheDisabled", map[string]bool{"cacheDisabled": true}) // a cached page says nothing of today
	v.tab.Send(ctx, "Fetch.enable", map[string]any{"handleAuthRequests": true, "patterns": []map[string]string{{"resourceType": "Document"}}})
	var frames page.GetFrameTreeReply
	if err := v.tab.Call(ctx, "Page.getFrameTree", nil, &frames); err != nil {
		return err
	}
	v.frame, v.URL = string(frames.FrameTree.Frame.ID), address
	navigation := v.tab.Send(ctx, "Page.navigate", page.NewNavigateArgs(address))
	navigated := navigation.Done()

	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for {
		select {
		case <-v.events.Ready():
			v.catchUp(ctx)
		case <-navigated:
			if navigated = nil; navigation.Wait(nil) != nil && ctx.Err() == nil {
				return navigation.Wait(nil)
			}
		case <-poll.C:
			if over, err := v.judge(ctx, expect); over || err != nil {
				return err
			}
		case <-v.tab.Done():
			return fmt.Errorf("the tab closed under the check: %w", devtools.ErrConnLost)
		case <-ctx.Done():
			return fmt.Errorf("the page did not finish loading in time: %w", ctx.Err())
		}
	}
}

func (v *visit) judge(ctx context.Context, expect string) (over bool, err error) {
	if v.catchUp(ctx); v.netError != "" {
		return v.netError != aborted || time.Now().After(v.calm), nil // another navigation may have cut this one short
	}
	if !v.isSettled() {
		return false, nil
	}
	briefly, cancel := context.WithTimeout(ctx, lateTime) // a dialog would block it, and is answered by the caller's loop
	defer cancel()
	seen, parsed, waited := v.sight, v.parsed, time.Since(v.parsed)
	err = survey(briefly, v.tab, expect, &seen)
	if errors.Is(err, devtools.ErrConnLost) {
		return true, err
	}
	// A page that was busy only seemed quiet, and may have moved on by the time that it answers.
	if v.catchUp(ctx); err != nil || !v.parsed.Equal(parsed) || !v.isSettled() {
		return false, nil
	}
	v.sight = seen
	return v.HasText || v.HasForm || v.status >= 400 || waited > lateTime, nil
}

func (v *visit) isSettled() bool {
	return !v.parsed.IsZero() && (time.Since(v.parsed) >= restlessTime || v.isQuiet())
}

func (v *visit) isQuiet() bool {
	for _, began := range v.pending {
		if time.Since(began) < lateTime {
			return false
		}
	}
	return time.Now().After(v.calm)
}

func (v *visit) catchUp(ctx context.Context) {
	for event, ok := v.events.Poll(); ok; event, ok = v.events.Poll() {
		v.note(ctx, event)
	}
}

func (v *visit) calmAfter(wait time.Duration) {
	if then := time.Now().Add(wait); then.After(v.calm) {
		v.calm = then
	}
}

func (v *visit) note(ctx context.Context, event devtools.Event) {
	var e struct {
		RequestID, FrameID, Type, ErrorText string
		Delay                               float64
		Request                             struct{ URL string }
		Response                            struct{ Status int }
		AuthChallenge                       struct{ Source string }
	}
	if event.Decode(&e) != nil {
		return
	}
	v.calmAfter(quietTime)
	switch event.Method {
	case "Network.requestWillBeSent":
		if e.Type == "Document" && e.FrameID == v.frame {
			clear(v.pending)
			v.document, v.parsed, v.sight = e.RequestID, time.Time{}, sight{URL: e.Request.URL}
		}
		if e.Type != "EventSource" && e.Type != "Media" && (e.Type != "Document" || e.FrameID == v.frame) {
			v.pending[e.RequestID] = time.Now()
		}
	case "Network.responseReceived":
		if e.RequestID == v.document {
			v.status = e.Response.Status
		}
	case "Network.loadingFailed":
		if delete(v.pending, e.RequestID); e.RequestID != v.document {
			break
		}
		if v.netError = e.ErrorText; v.netError == aborted && v.shown != nil { // a download that the page began
			v.sight, v.parsed = *v.shown, time.Now()
		}
	case "Network.loadingFinished":
		delete(v.pending, e.RequestID)
	case "Page.domContentEventFired":
		v.parsed, v.shown = time.Now(), new(v.sight)
	case "Page.frameScheduledNavigation":
		if delay := time.Duration(e.Delay * float64(time.Second)); e.FrameID == v.frame && delay <= lateTime {
			v.calmAfter(delay + quietTime)
		}
	case "Page.javascriptDialogOpening":
		v.tab.Send(ctx, "Page.handleJavaScriptDialog", page.NewHandleJavaScriptDialogArgs(e.Type == "beforeunload"))
	case "Fetch.requestPaused":
		v.tab.Send(ctx, "Fetch.continueRequest", map[string]string{"requestId": e.RequestID})
	case "Fetch.authRequired": // left alone, the browser's own box would wait for a person
		response := map[string]string{"response": "CancelAuth"}
		if e.AuthChallenge.Source == "Proxy" {
			response["response"] = "Default"
		}
		v.tab.Send(ctx, "Fetch.continueWithAuth", map[string]any{"requestId": e.RequestID, "authChallengeResponse": response})
	}
}
