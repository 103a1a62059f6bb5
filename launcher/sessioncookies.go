package launcher

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bp/devtools"
)

// The headless shell writes no session cookies to disk, so bp gives them an expiry.
// A copy in a file of bp's would go stale, and could undo a later sign-out.

// steadyTime is how long a cookie must keep its value to be set again while pages run.
const steadyTime = 250 * time.Millisecond

// ShellCookieExpiry is the latest expiry that Chromium grants, in Unix seconds.
func ShellCookieExpiry() float64 {
	return float64(time.Now().Add(400 * 24 * time.Hour).Unix())
}

// IsShell goes by the product that a browser says it is, since a wrapper script may have any name.
func IsShell(product string) bool {
	return strings.HasPrefix(product, "Headless")
}

// wireCookie keeps every member that the browser knows.
type wireCookie map[string]any

// KeepSessionCookies makes a running headless shell save its session cookies. It passes over
// those that a site is busy renewing: they would not stay saved, and an old value could replace a new one.
func KeepSessionCookies(ctx context.Context, browser *devtools.Conn) error {
	earlier, err := sessionCookies(ctx, browser)
	if err != nil || len(earlier) == 0 {
		return err
	}
	seen := map[string]bool{}
	for _, cookie := range earlier {
		seen[fmt.Sprint(cookie)] = true
	}
	time.Sleep(steadyTime)
	cookies, err := sessionCookies(ctx, browser)
	if err == nil {
		_, err = makeLasting(ctx, browser, slices.DeleteFunc(cookies, func(c wireCookie) bool { return !seen[fmt.Sprint(c)] }))
	}
	return err
}

func sessionCookies(ctx context.Context, browser *devtools.Conn) ([]wireCookie, error) {
	var list struct{ Cookies []wireCookie }
	err := browser.Call(ctx, "Storage.getCookies", nil, &list)
	return slices.DeleteFunc(list.Cookies, func(c wireCookie) bool {
		return c["session"] != true || c["partitionKeyOpaque"] == true // that kind ends with its frame
	}), err
}

// makeLasting reports whether CDP could set every one of the cookies again.
func makeLasting(ctx context.Context, browser *devtools.Conn, cookies []wireCookie) (all bool, err error) {
	var whole []wireCookie
	for _, cookie := range cookies {
		cookie["expires"] = ShellCookieExpiry()
		if cookie["secure"] == true { // http://localhost may set one, but CDP refuses to
			delete(cookie, "sourceScheme")
		}
		if cookie["size"] == float64(len(fmt.Sprint(cookie["name"], cookie["value"]))) { // CDP drops bytes that are not UTF-8
			whole = append(whole, cookie)
		}
	}
	refused, err := devtools.SetCookies(ctx, browser, "", whole)
	return len(whole) == len(cookies) && len(refused) == 0, err
}
