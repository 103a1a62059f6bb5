package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mafredri/cdp/protocol/storage"
)

// FlushCookiesThrough writes the cookies of a page's browser context to disk now, where
// the browser would wait up to 30 seconds. No CDP method does that outright,
// but clearing the cookies of an origin that has none does it as a side effect.
func FlushCookiesThrough(ctx context.Context, page *Conn) error {
	return page.Call(ctx, "Storage.clearDataForOrigin", storage.NewClearDataForOriginArgs("http://bp.invalid", "cookies"), nil)
}

// FlushCookies is FlushCookiesThrough for the profile's own cookies.
func (e *Endpoint) FlushCookies(ctx context.Context) error {
	err := e.WithHiddenPage(ctx, func(page *Conn) error { return FlushCookiesThrough(ctx, page) })
	if err != nil {
		return fmt.Errorf("cannot flush cookies to disk: %w", err)
	}
	return nil
}

// SetCookies sets the cookies that the browser takes, and returns the rest. One that CDP
// finds malformed, as even one from a site can be, fails a whole call and is not named.
// jar is a browser context's id, or "" for the profile's own.
func SetCookies[Cookie any](ctx context.Context, browser *Conn, jar string, cookies []Cookie) (refused []Cookie, err error) {
	if len(cookies) == 0 {
		return nil, nil
	}
	err = browser.Call(ctx, "Storage.setCookies", struct {
		Cookies []Cookie `json:"cookies"`
		Jar     string   `json:"browserContextId,omitempty"`
	}{cookies, jar}, nil)
	if refusal, ok := errors.AsType[*CallError](err); !ok || refusal.Code != InvalidParams {
		return nil, err
	} else if len(cookies) == 1 {
		return cookies, nil
	}
	half := len(cookies) / 2
	first, firstErr := SetCookies(ctx, browser, jar, cookies[:half])
	second, secondErr := SetCookies(ctx, browser, jar, cookies[half:])
	return slices.Concat(first, second), cmp.Or(firstErr, secondErr)
}
