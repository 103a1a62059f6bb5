package launcher

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// longestCookieLife is the most that Chromium grants.
const longestCookieLife = 400 * 24 * time.Hour

// KeepSessionCookies gives a headless shell's session cookies an expiry, since it writes no
// others to disk. A copy in a file of bp's would go stale, and could undo a later sign-out.
func (i Instance) KeepSessionCookies(ctx context.Context) error {
	if !i.IsShell {
		return nil
	}
	browser, err := i.dial(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	var list struct {
		Cookies []map[string]any `json:"cookies"`
	}
	if err := browser.Call(ctx, "Storage.getCookies", nil, &list); err != nil {
		return err
	}
	list.Cookies = slices.DeleteFunc(list.Cookies, func(cookie map[string]any) bool {
		garbled := cookie["size"] != float64(len(fmt.Sprint(cookie["name"], cookie["value"]))) // CDP drops bytes that are not UTF-8
		endsWithItsFrame := cookie["partitionKeyOpaque"] == true
		return cookie["session"] != true || garbled || endsWithItsFrame
	})
	for _, cookie := range list.Cookies {
		cookie["expires"] = time.Now().Add(longestCookieLife).Unix()
		if cookie["secure"] == true { // http://localhost may set one, but CDP refuses to
			delete(cookie, "sourceScheme")
		}
	}
	return browser.Call(ctx, "Storage.setCookies", list, nil)
}
