package savedstate

import (
	"context"
	"fmt"
	"slices"

	"bp/devtools"
)

// DeleteCookies deletes the cookies of the hosts in scope, and says how many there were.
// It leaves those of a parent domain, which other sites' logins may rest on, and returns them.
func DeleteCookies(ctx context.Context, browser *devtools.Endpoint, scope Scope) (deleted int, shared []Cookie, err error) {
	held, err := Cookies(ctx, browser)
	if err != nil {
		return 0, nil, err
	}
	own := slices.DeleteFunc(slices.Clone(held), func(c Cookie) bool { return !scope.hasHost(c.Host()) })
	if err := deleteCookies(ctx, browser, own); err != nil {
		return 0, nil, err
	}
	if held, err = Cookies(ctx, browser); err != nil {
		return 0, nil, err
	}
	if gone := without(own, held); len(gone) < len(own) {
		return len(gone), nil, fmt.Errorf("%d of %d cookies are still there: an open page has set them again, or the browser cannot delete them; close the site's tabs and repeat this", len(own)-len(gone), len(own))
	}
	return len(own), slices.DeleteFunc(held, func(c Cookie) bool { return !scope.hasCookie(c) || scope.hasHost(c.Host()) }), nil
}
