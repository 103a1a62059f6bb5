package signin

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/mafredri/cdp/protocol/storage"

	"bp/devtools"
)

// examination is one health check of one page.
type examination struct {
	browser *devtools.Endpoint
	asked   *url.URL
	expect  string
	// headers are the profile's, by origin. A visitor goes without them.
	headers map[string]map[string]string
}

// finding is what one load of the page says.
type finding struct {
	status   Status
	finalURL string
	reason   string
	seen     sight
}

// run says whether the browser is signed in at the page.
func (e examination) run(ctx context.Context) finding {
	if isGoogleAddress(e.asked) {
		return e.confirmWithGoogle(ctx, e.asProfile(ctx))
	}
	if e.expect != "" {
		return e.asProfile(ctx)
	}
	// With no text to look for, a page proves a login only if a visitor cannot see it.
	visiting, cancel := context.WithCancel(ctx)
	defer cancel()
	visited := make(chan finding, 1)
	go func() { visited <- e.load(visiting, e.browser.WithVisitorTab, loadOptions{withoutHeaders: e.headers}) }()
	own := e.asProfile(ctx)
	if own.status != SignedIn {
		cancel()
		<-visited
		return own
	}
	switch visitor := <-visited; {
	case visitor.status == SignedIn:
		own.status, own.reason = Unknown, "a visitor with no login passes the same check"
	case visitor.status == Failed && !isRefusal(visitor.seen.status):
		own.status, own.reason = Unknown, "the page loads, but bp could not see whether it does for a visitor with no login: "+visitor.reason
	}
	return own
}

// isRefusal reports whether an HTTP status is meant for the caller, as a 404 for a private page is, and not a passing fault.
func isRefusal(status int) bool {
	passing := []int{http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	return status >= http.StatusBadRequest && !slices.Contains(passing, status)
}

// asProfile goes past the site's service worker, which may answer from its cache. Some sites
// have that worker add the login to each request, so it gets a second try if it lets the server answer.
func (e examination) asProfile(ctx context.Context) finding {
	direct := e.load(ctx, e.browser.WithScratchTab, loadOptions{})
	if direct.status != SignedOut || !e.hasServiceWorker(ctx) {
		return direct
	}
	helped := e.load(ctx, e.browser.WithScratchTab, loadOptions{useWorker: true})
	// An app's shell may come from the cache, if the server also gives it out and the data is fresh.
	shellIsPublic := direct.seen.status == http.StatusOK && helped.seen.freshData
	if helped.status == SignedIn && !helped.seen.cachedData && (!helped.seen.cachedPage || shellIsPublic) {
		return helped
	}
	return direct
}

func (e examination) hasServiceWorker(ctx context.Context) bool {
	var usage storage.GetUsageAndQuotaReply
	_ = e.browser.WithHiddenPage(ctx, func(page *devtools.Conn) error { // on a failure, the server's own answer stands
		return page.Call(ctx, "Storage.getUsageAndQuota", storage.NewGetUsageAndQuotaArgs(devtools.Origin(e.asked)), &usage)
	})
	return slices.ContainsFunc(usage.UsageBreakdown, func(part storage.UsageForType) bool {
		return part.StorageType == storage.TypeServiceWorkers && part.Usage > 0
	})
}

func (e examination) load(ctx context.Context, withTab tabOpener, opts loadOptions) finding {
	opts.expect = e.expect
	seen, err := look(ctx, withTab, e.asked.String(), opts)
	final, _ := url.Parse(seen.URL)
	final = cmp.Or(final, &url.URL{})
	found := finding{finalURL: loggable(final, e.asked), seen: seen}
	if err != nil {
		found.status, found.reason = statusOf(err), err.Error()
	} else {
		found.status, found.reason = verdict(e.asked, final, e.expect, seen)
	}
	return found
}

func (e examination) confirmWithGoogle(ctx context.Context, found finding) finding {
	if found.status != SignedIn {
		return found
	}
	switch listed := GoogleAccounts(ctx, e.browser); listed.Status {
	case SignedIn:
		found.reason = listed.String()
	case Unknown:
		found.status, found.reason = Failed, "the page loads, but "+listed.Reason
	default:
		found.status, found.reason = SignedOut, "the page loads, but "+listed.Reason
	}
	return found
}
