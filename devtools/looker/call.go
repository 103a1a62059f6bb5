package looker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"bp/devtools"
)

// maxReplyBytes keeps a reply within one CDP message, whose escapes can triple it.
const maxReplyBytes = 80 << 20

// answer is what post.js returns. Status is 0 if no reply came.
type answer struct {
	Status     int    `json:"status"`
	Body       string `json:"body"`
	Redirected bool   `json:"redirected"`
	TooLarge   bool   `json:"tooLarge"`
}

// call sends one call from the tab and returns the reply. It waits and tries
// again after a passing fault, and reloads pageURL once for a fresh token.
func (e *exporter) call(ctx context.Context, pageURL, name string, body any) ([]byte, error) {
	const maxWaits = 4
	payload, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	for waits, reloaded := 0, false; ; {
		var got answer
		to := e.tab.routeOf(name)
		err := e.tab.run(ctx, postScript, &got, to.url, to.headers, string(payload), maxReplyBytes)
		_, pageLeft := errors.AsType[*devtools.CallError](err)
		switch {
		case err != nil && (!pageLeft || reloaded):
			return nil, err
		case got.TooLarge:
			return nil, fmt.Errorf("a reply is over the limit of %d MB; try a smaller --page-size", maxReplyBytes>>20)
		case got.Status == http.StatusOK:
			return []byte(got.Body), nil
		case pageLeft || got.isStale() && !reloaded:
			reloaded = true
			err = e.tab.reload(ctx, pageURL, name)
		case got.isPassing() && waits < maxWaits:
			err = e.backOff(ctx, e.tab.pace.backoff<<waits)
			waits++
		default:
			return nil, got.explain(name, waits+1)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (a answer) isStale() bool {
	return a.Redirected || a.Status == http.StatusBadRequest || a.Status == http.StatusUnauthorized || a.Status == http.StatusForbidden
}

func (a answer) isPassing() bool {
	return !a.Redirected && (a.Status == 0 || a.Status == http.StatusTooManyRequests || a.Status >= http.StatusInternalServerError)
}

func (a answer) explain(name string, tries int) error {
	switch {
	case a.Redirected || a.Status == http.StatusUnauthorized:
		return signedOut()
	case a.Status == http.StatusBadRequest:
		return fmt.Errorf("%s was rejected as a bad request (HTTP 400), also after a reload; Looker Studio's endpoints are unofficial and may have changed", name)
	case a.Status == http.StatusForbidden:
		return fmt.Errorf("%s was forbidden (HTTP 403), also after a reload; check that this account can open the report, or sign in again with `bp login`", name)
	case a.Status == http.StatusTooManyRequests:
		return fmt.Errorf("%s was refused %d times for too many calls (HTTP 429); try again later", name, tries)
	case a.Status == 0:
		return fmt.Errorf("%s got no reply in %d tries; check the browser's network and proxy", name, tries)
	case a.isPassing():
		return fmt.Errorf("%s failed %d times on the server (HTTP %d); try again later", name, tries, a.Status)
	default:
		return fmt.Errorf("%s was answered with HTTP %d; Looker Studio's endpoints are unofficial and may have changed", name, a.Status)
	}
}

func (e *exporter) backOff(ctx context.Context, wait time.Duration) error {
	waiting := e.progress
	waiting.Step = fmt.Sprintf("Looker Studio is busy; trying again in %v", wait)
	e.tell(waiting)
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
