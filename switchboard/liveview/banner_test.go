package liveview_test

import (
	"context"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
)

func TestAnInterruptedBannerLeavesThePage(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{}).Endpoint
	tab := browsertest.Open(t, browser, "data:text/html,<p>Page")
	// The deadlines fall ever later, so that some fall after the banner is drawn and before bp knows it.
	for limit, shown := time.Millisecond, false; !shown; limit += limit / 10 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		banner, err := liveview.ShowBanner(ctx, browser, tab, "Help")
		cancel()
		if shown = err == nil; shown {
			banner.Close()
		} else if limit > browsertest.Patience {
			t.Fatal(err)
		}
		if browsertest.Eval[bool](t, browser, tab, `document.querySelector("div") !== null`) {
			t.Fatalf("the banner stayed after %v (%v)", limit, err)
		}
	}
}
