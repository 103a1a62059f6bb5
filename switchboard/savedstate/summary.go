package savedstate

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Site is what may be told of a site's cookies.
type Site struct {
	Site           string `json:"site"`
	Cookies        int    `json:"cookies"`
	SessionCookies int    `json:"session_cookies"`
	// Expires is when the longest-lived one ends, or nil if all are session cookies.
	Expires *time.Time `json:"expires"`
}

// Sites sums cookies up by site, in the order of the names.
func Sites(cookies []Cookie) []Site {
	sites := map[string]Site{}
	for _, cookie := range cookies {
		name := SiteOf(cookie.Host())
		site := sites[name]
		site.Site = name
		site.Cookies++
		if expires := time.Unix(int64(cookie.Expires), 0).UTC(); cookie.IsSession() {
			site.SessionCookies++
		} else if site.Expires == nil || expires.After(*site.Expires) {
			site.Expires = &expires
		}
		sites[name] = site
	}
	return append([]Site{}, slices.SortedFunc(maps.Values(sites), func(a, b Site) int { return cmp.Compare(a.Site, b.Site) })...)
}
