package looker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/fault"
)

// call sends one call from the tab and returns the reply. It waits and tries
// again after a passing fault, and reloads pageURL once for a fresh token.
func (e *exporter) call(ctx context.Context, pageURL, name string, body any) ([]byte, error) {
	const maxWaits = 4
	payload, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	for waits, reloaded := 0, false; ; {
		status, reply, err := e.tab.post(ctx, name, payload)
		_, pageLeft := errors.AsType[*devtools.CallError](err)
		switch {
		case err != nil && (!pageLeft || reloaded):
			return nil, err
		case status == http.StatusOK && !pageLeft:
			return reply, nil
		case pageLeft || isStale(status) && !reloaded:
			reloaded = true
			err = e.tab.reload(ctx, pageURL, name)
		case isPassing(status) && waits < maxWaits:
			err = e.backOff(ctx, e.tab.timeouts.backoff<<waits)
			waits++
		default:
			return nil, explainStatus(status, name, waits+1)
		}
		if err != nil {
			return nil, err
		}
	}
}

func isStale(status int) bool {
	return status == http.StatusFound || status == http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusForbidden
}

func isPassing(status int) bool {
	return status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

func explainStatus(status int, name string, tries int) error {
	switch {
	case status == http.StatusFound || status == http.StatusUnauthorized:
		return signedOut()
	case status == http.StatusBadRequest:
		return fmt.Errorf("%s was rejected as a bad request (HTTP 400), also after a reload; Looker Studio's endpoints are unofficial and may have changed", name)
	case status == http.StatusForbidden:
		return fault.Advise(fmt.Errorf("%s was forbidden (HTTP 403), also after a reload", name), "check that this account can open the report, or sign in again with %s", fault.Run("login"))
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%s was refused %d times for too many calls (HTTP 429); try again later", name, tries)
	case status == 0:
		return fmt.Errorf("%s got no reply in %d tries; check the browser's network and proxy", name, tries)
	case isPassing(status):
		return fmt.Errorf("%s failed %d times on the server (HTTP %d); try again later", name, tries, status)
	default:
		return fmt.Errorf("%s was answered with HTTP %d; Looker Studio's endpoints are unofficial and may have changed", name, status)
	}
}

func (e *exporter) backOff(ctx context.Context, wait time.Duration) error {
	waiting := e.progress
	waiting.Step = fmt.Sprintf("Looker Studio is busy; trying again in %v", wait)
	e.reportProgress(waiting)
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
