package savedstate

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"golang.org/x/sync/errgroup"

	"bp/devtools"
)

//go:embed storage.js
var storageScript string

const (
	// Most of a visit is the start of a renderer, so several tabs overlap them.
	maxTabs       = 4
	originsPerTab = 4
	emptyPage     = `<link rel="icon" href="data:,">`
)

// callScript calls a method of storage.js.
func callScript(ctx context.Context, tab *devtools.Conn, result any, method string, args ...any) error {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	call := fmt.Sprintf("Promise.resolve(%s.%s(...%s)).then(JSON.stringify)", strings.TrimRight(storageScript, ";\r\n"), method, encoded)
	var reply struct {
		Result           struct{ Value, Description string }
		ExceptionDetails *struct{}
	}
	if err := tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(call).SetAwaitPromise(true), &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		message, _, _ := strings.Cut(reply.Result.Description, "\n")
		return errors.New(strings.TrimPrefix(message, "Error: "))
	}
	return json.Unmarshal([]byte(reply.Result.Value), &result)
}

// AtOrigin runs work in an empty page of one origin, from which it may fetch as that origin.
func AtOrigin(ctx context.Context, browser *devtools.Endpoint, origin string, work func(*devtools.Conn) error) error {
	return browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		requests, err := intercept(ctx, tab)
		if err == nil {
			err = openEmptyPage(ctx, tab, requests, origin)
		}
		if err != nil {
			return err
		}
		return work(tab)
	})
}

func intercept(ctx context.Context, tab *devtools.Conn) (*devtools.Events, error) {
	requests := tab.Listen("Fetch.requestPaused")
	tab.Send(ctx, "Network.enable", nil)
	tab.Send(ctx, "Network.setBypassServiceWorker", map[string]bool{"bypass": true})
	return requests, tab.Call(ctx, "Fetch.enable", map[string]any{"patterns": []map[string]string{{"resourceType": "Document"}}}, nil)
}

// visit runs work in an empty page of each origin. bp itself answers for the
// page, so the site gets no request and none of its scripts run.
func visit(ctx context.Context, browser *devtools.Endpoint, origins []Origin, work func(context.Context, *devtools.Conn, *Origin) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(maxTabs, (len(origins)+originsPerTab-1)/originsPerTab) {
		group.Go(func() error {
			return browser.WithHiddenPage(ctx, func(tab *devtools.Conn) error {
				requests, err := intercept(ctx, tab)
				if err != nil {
					return err
				}
				for i := taken.Add(1) - 1; i < int64(len(origins)); i = taken.Add(1) - 1 {
					err := openEmptyPage(ctx, tab, requests, origins[i].Origin)
					if err == nil {
						err = work(ctx, tab, &origins[i])
					}
					if err != nil {
						return fmt.Errorf("the localStorage of %s: %w", origins[i].Origin, err)
					}
				}
				return nil
			})
		})
	}
	return group.Wait()
}

func openEmptyPage(ctx context.Context, tab *devtools.Conn, requests *devtools.Events, origin string) error {
	navigation := tab.Send(ctx, "Page.navigate", page.NewNavigateArgs(origin+"/bp-state"))
	for {
		select {
		case <-navigation.Done():
			var loaded page.NavigateReply
			if err := navigation.Wait(&loaded); err != nil || loaded.ErrorText == nil {
				return err
			}
			return fmt.Errorf("the browser will not open that origin (%s)", *loaded.ErrorText)
		case <-requests.Ready():
		}
		var paused struct {
			RequestID fetch.RequestID
			Request   struct{ URL string }
		}
		if event, ok := requests.Poll(); !ok || event.Decode(&paused) != nil {
			continue
		}
		if strings.HasPrefix(origin, "http:") && strings.HasPrefix(paused.Request.URL, "https:") {
			// The browser tries https first, which is another origin, and goes back to http if that fails.
			tab.Send(ctx, "Fetch.failRequest", fetch.NewFailRequestArgs(paused.RequestID, "ConnectionRefused"))
		} else {
			tab.Send(ctx, "Fetch.fulfillRequest", emptyPageFor(paused.RequestID))
		}
	}
}

func emptyPageFor(request fetch.RequestID) any {
	return map[string]any{
		"requestId": request, "responseCode": 200, "body": []byte(emptyPage),
		"responseHeaders": []fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
	}
}
