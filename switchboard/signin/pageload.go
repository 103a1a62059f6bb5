package signin

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/dialogs"
	"bp/devtools/intercept"
	"bp/internal/fault"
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

// sight is where a page load ended, and what was there.
type sight struct {
	URL              string
	HasForm, HasText bool

	status   int    // of the last document
	netError string // such as net::ERR_CONNECTION_REFUSED

	// What a service worker answered by itself, and whether the server answered any request for data.
	cachedPage, cachedData, freshData bool
}

func survey(ctx context.Context, tab *devtools.Conn, expect string, into *sight) error {
	argument, _ := json.Marshal(expect) // a string always encodes
	return evaluate(ctx, tab, fmt.Sprintf("(%s\n)(%s)", strings.TrimRight(surveyScript, ";\r\n"), argument), into)
}

// pageLoad follows one tab from its first request until it has settled.
type pageLoad struct {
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

// tabOpener runs work in a new tab, and closes it.
type tabOpener func(ctx context.Context, work func(tab *devtools.Conn) error) error

type loadOptions struct {
	expect    string
	useWorker bool
	// withoutHeaders holds the origins whose requests must not get the profile's headers.
	withoutHeaders map[string]map[string]string
}

// look loads an address in a new tab and reports where it settles.
func look(ctx context.Context, withTab tabOpener, address string, opts loadOptions) (seen sight, err error) {
	err = withTab(ctx, func(tab *devtools.Conn) error {
		load := &pageLoad{tab: tab, pending: map[string]time.Time{}}
		defer func() { seen = load.sight }()
		return load.run(ctx, address, opts)
	})
	return seen, err
}

// rule cancels a site's password prompt, which would wait for a person, and marks a visitor's requests.
func (o loadOptions) rule() intercept.Rule {
	patterns := intercept.Documents()
	if len(o.withoutHeaders) > 0 {
		patterns = intercept.Everything()
	}
	return intercept.Rule{
		Patterns: patterns,
		OnRequest: func(_ context.Context, paused *intercept.Request) intercept.Verdict {
			if address, err := url.Parse(paused.Request.URL); err == nil && o.withoutHeaders[devtools.Origin(address)] != nil {
				return intercept.ContinueWithHeaders(map[string]string{devtools.VisitorHeader: "1"})
			}
			return intercept.Continue()
		},
		OnAuth: func(_ context.Context, challenge *intercept.Challenge) intercept.AuthAnswer {
			if challenge.FromProxy() {
				return intercept.LeaveAuth()
			}
			return intercept.CancelAuth()
		},
	}
}

func (l *pageLoad) run(ctx context.Context, address string, opts loadOptions) error {
	l.events = l.tab.Listen("Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed",
		"Page.domContentEventFired", "Page.navigatedWithinDocument", "Page.frameScheduledNavigation")
	dialogs.Decline(ctx, l.tab)
	l.tab.Send(ctx, "Page.enable", nil)
	l.tab.Send(ctx, "Network.enable", nil)
	// A cached page says nothing of today.
	noCache := l.tab.Send(ctx, "Network.setCacheDisabled", network.NewSetCacheDisabledArgs(true))
	noWorker := l.tab.Send(ctx, "Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(!opts.useWorker))
	_, err := intercept.Add(ctx, l.tab, opts.rule())
	if err := cmp.Or(err, noCache.Wait(nil), noWorker.Wait(nil)); err != nil {
		return err
	}
	var frames page.GetFrameTreeReply
	if err := l.tab.Call(ctx, "Page.getFrameTree", nil, &frames); err != nil {
		return err
	}
	l.frame, l.URL = string(frames.FrameTree.Frame.ID), address
	navigation := l.tab.Send(ctx, "Page.navigate", page.NewNavigateArgs(address))
	navigated := navigation.Done()

	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for {
		select {
		case <-l.events.Ready():
			l.catchUp()
		case <-navigated:
			if navigated = nil; navigation.Wait(nil) != nil && ctx.Err() == nil {
				return navigation.Wait(nil)
			}
		case <-poll.C:
			if over, err := l.judge(ctx, opts.expect); over || err != nil {
				return err
			}
		case <-l.tab.Done():
			return fmt.Errorf("the tab closed under the check: %w", devtools.ErrConnLost)
		case <-ctx.Done():
			return fault.Because(ctx.Err(), "the page did not finish loading in time")
		}
	}
}

func (l *pageLoad) judge(ctx context.Context, expect string) (over bool, err error) {
	if l.catchUp(); l.netError != "" {
		return l.netError != aborted || time.Now().After(l.calm), nil // another navigation may have cut this one short
	}
	if !l.isSettled() {
		return false, nil
	}
	briefly, cancel := context.WithTimeout(ctx, lateTime) // a dialog would block it, and is answered by the caller's loop
	defer cancel()
	seen, parsed, waited := l.sight, l.parsed, time.Since(l.parsed)
	err = survey(briefly, l.tab, expect, &seen)
	if errors.Is(err, devtools.ErrConnLost) {
		return true, err
	}
	// A page that was busy only seemed quiet, and may have moved on by the time that it answers.
	if l.catchUp(); err != nil || !l.parsed.Equal(parsed) || !l.isSettled() {
		return false, nil
	}
	l.sight = seen
	return l.HasText || l.HasForm || l.status >= 400 || waited > lateTime, nil
}

func (l *pageLoad) isSettled() bool {
	return !l.parsed.IsZero() && (time.Since(l.parsed) >= restlessTime || l.isQuiet())
}

func (l *pageLoad) isQuiet() bool {
	for _, began := range l.pending {
		if time.Since(began) < lateTime {
			return false
		}
	}
	return time.Now().After(l.calm)
}

func (l *pageLoad) catchUp() {
	for event, ok := l.events.Poll(); ok; event, ok = l.events.Poll() {
		l.note(event)
	}
}

func (l *pageLoad) calmAfter(wait time.Duration) {
	if then := time.Now().Add(wait); then.After(l.calm) {
		l.calm = then
	}
}

func (l *pageLoad) note(event devtools.Event) {
	var e struct {
		RequestID, FrameID, Type, ErrorText string
		Delay                               float64
		Request                             struct{ URL string }
		Response                            struct {
			Status                      int
			FromServiceWorker           bool
			ServiceWorkerResponseSource string
		}
	}
	if event.Decode(&e) != nil {
		return
	}
	l.calmAfter(quietTime)
	switch event.Method {
	case "Network.requestWillBeSent":
		if e.Type == "Document" && e.FrameID == l.frame {
			clear(l.pending)
			l.document, l.parsed, l.sight = e.RequestID, time.Time{}, sight{URL: e.Request.URL}
		}
		if e.Type != "EventSource" && e.Type != "Media" && (e.Type != "Document" || e.FrameID == l.frame) {
			l.pending[e.RequestID] = time.Now()
		}
	case "Network.responseReceived":
		if e.RequestID == l.document {
			l.status = e.Response.Status
		}
		l.noteSource(e.Type, !e.Response.FromServiceWorker || e.Response.ServiceWorkerResponseSource == "network")
	case "Network.loadingFailed":
		if delete(l.pending, e.RequestID); e.RequestID != l.document {
			break
		}
		if l.netError = e.ErrorText; l.netError == aborted && l.shown != nil { // a download that the page began
			l.sight, l.parsed = *l.shown, time.Now()
		}
	case "Network.loadingFinished":
		delete(l.pending, e.RequestID)
	case "Page.domContentEventFired":
		l.parsed, l.shown = time.Now(), new(l.sight)
	case "Page.frameScheduledNavigation":
		if delay := time.Duration(e.Delay * float64(time.Second)); e.FrameID == l.frame && delay <= lateTime {
			l.calmAfter(delay + quietTime)
		}
	}
}

func (l *pageLoad) noteSource(kind string, fromServer bool) {
	switch kind {
	case "Document":
		l.cachedPage = l.cachedPage || !fromServer
	case "XHR", "Fetch":
		l.cachedData, l.freshData = l.cachedData || !fromServer, l.freshData || fromServer
	}
}
