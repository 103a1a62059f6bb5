package savedstate

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"golang.org/x/sync/errgroup"

	"bp/devtools"
	"bp/devtools/intercept"
)

const (
	// Most of a visit is the start of a renderer, so several pages overlap them.
	fewestPages, mostPages = 4, 12
	sitesPerPage           = 2
	emptyPage              = `<link rel="icon" href="data:,">`
)

// AtOrigin runs work in an empty page of one origin, from which it may fetch as that origin.
func AtOrigin(ctx context.Context, browser *devtools.Endpoint, origin string, work func(*devtools.Conn) error) error {
	return browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		open, err := answerDocuments(ctx, tab)
		if err == nil {
			err = open(origin)
		}
		if err != nil {
			return err
		}
		return work(tab)
	})
}

// visit runs work in an empty page of each origin. bp itself answers for the
// page, so the site gets no request and none of its scripts run.
func visit(ctx context.Context, browser *devtools.Endpoint, origins []*Origin, progress Progress, work func(context.Context, *devtools.Conn, *Origin) error) error {
	progress.Total = len(origins)
	sites, oneDone := bySite(origins), countProgress(ctx, progress)
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(max(fewestPages, runtime.NumCPU()), mostPages, (len(sites)+sitesPerPage-1)/sitesPerPage) {
		group.Go(func() error {
			return browser.WithHiddenPage(ctx, func(tab *devtools.Conn) error {
				open, err := answerDocuments(ctx, tab)
				if err != nil {
					return err
				}
				for i := taken.Add(1) - 1; i < int64(len(sites)); i = taken.Add(1) - 1 {
					for _, origin := range sites[i] {
						err := open(origin.Origin)
						if err == nil {
							err = work(ctx, tab, origin)
						}
						if err != nil {
							return fmt.Errorf("the storage of %s: %w", origin.Origin, err)
						}
						oneDone()
					}
				}
				return nil
			})
		})
	}
	return group.Wait()
}

// bySite groups the origins that can share a renderer, which halves the cost of each visit after the first.
func bySite(origins []*Origin) (groups [][]*Origin) {
	places := map[string]int{}
	for _, origin := range origins {
		site := SiteOf(origin.host())
		if _, known := places[site]; !known {
			places[site], groups = len(groups), append(groups, nil)
		}
		groups[places[site]] = append(groups[places[site]], origin)
	}
	return groups
}

// answerDocuments has bp answer a tab's navigations, and returns the function that takes the tab to an origin.
func answerDocuments(ctx context.Context, tab *devtools.Conn) (open func(origin string) error, err error) {
	var wantsHTTP atomic.Bool
	tab.Send(ctx, "Network.enable", nil)
	tab.Send(ctx, "Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(true))
	_, err = intercept.Add(ctx, tab, intercept.Rule{
		Patterns: intercept.Documents(),
		OnRequest: func(_ context.Context, paused *intercept.Request) intercept.Verdict {
			// The browser tries https first, which is another origin, and goes back to http if that fails.
			if wantsHTTP.Load() && strings.HasPrefix(paused.Request.URL, "https:") {
				return intercept.Fail(network.ErrorReasonConnectionRefused)
			}
			return intercept.Fulfil(200, map[string]string{"Content-Type": "text/html", "Cache-Control": "no-store"}, []byte(emptyPage))
		},
	})
	return func(origin string) error {
		wantsHTTP.Store(strings.HasPrefix(origin, "http:"))
		return openDocument(ctx, tab, origin)
	}, err
}

// openDocument gives a tab of answerDocuments a new, empty document of an origin.
func openDocument(ctx context.Context, tab *devtools.Conn, origin string) error {
	var loaded page.NavigateReply
	if err := tab.Call(ctx, "Page.navigate", page.NewNavigateArgs(origin+"/bp-state"), &loaded); err != nil || loaded.ErrorText == nil {
		return err
	}
	return fmt.Errorf("the browser will not open that origin (%s)", *loaded.ErrorText)
}
