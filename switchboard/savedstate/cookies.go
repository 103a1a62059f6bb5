package savedstate

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"bp/devtools"
)

// maxPathBytes is the longest path that CDP sets. A cookie that takes its path from a URL can have a longer one.
const maxPathBytes = 1024

// wireCookie is a cookie as CDP spells it, in both directions.
type wireCookie struct {
	Name         string     `json:"name"`
	Value        string     `json:"value"`
	Domain       string     `json:"domain"`
	Path         string     `json:"path"`
	Expires      float64    `json:"expires"`
	HTTPOnly     bool       `json:"httpOnly"`
	Secure       bool       `json:"secure"`
	SameSite     string     `json:"sameSite,omitempty"`
	Priority     string     `json:"priority,omitempty"`
	PartitionKey *partition `json:"partitionKey,omitempty"`
	Size         int        `json:"size,omitempty"` // of the name and value, in bytes
	// Opaque marks a cookie of one sandboxed frame, which ends with it.
	Opaque bool `json:"partitionKeyOpaque,omitempty"`
}

func (w wireCookie) String() string {
	return fmt.Sprintf("the cookie %q of %s", w.Name, strings.TrimPrefix(w.Domain, "."))
}

type partition struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

type cookieList struct {
	Cookies []wireCookie `json:"cookies"`
}

// identity is what makes the browser take two cookies for the same one.
type identity struct {
	name, host, path, partition string
	subdomains                  bool
}

func (c Cookie) identity() identity {
	return identity{name: c.Name, host: c.Host(), path: asInURL(c.Path), partition: c.PartitionKey, subdomains: c.Domain[0] == '.' && hasSubdomains(c.Host())}
}

// asInURL spells a path as CDP does when it sets a cookie.
func asInURL(path string) string {
	if parsed, err := url.Parse("http://host" + path); err == nil {
		return parsed.EscapedPath()
	}
	return path
}

func (c Cookie) expired(now time.Time) bool {
	return !c.IsSession() && c.Expires <= float64(now.Unix())+1
}

func callBrowser(ctx context.Context, browser *devtools.Endpoint, method string, params, result any) error {
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Call(ctx, method, params, result)
}

// Cookies returns all of a browser's cookies.
func Cookies(ctx context.Context, browser *devtools.Endpoint) ([]Cookie, error) {
	var list cookieList
	if err := callBrowser(ctx, browser, "Storage.getCookies", nil, &list); err != nil {
		return nil, err
	}
	cookies := make([]Cookie, 0, len(list.Cookies))
	for _, w := range list.Cookies {
		if w.Opaque || w.Domain == "" {
			continue
		}
		cookie := Cookie{Name: w.Name, Value: w.Value, Domain: w.Domain, Path: w.Path, Expires: w.Expires, HTTPOnly: w.HTTPOnly, Secure: w.Secure, SameSite: w.SameSite}
		cookie.stuck = w.Size > len(w.Name)+len(w.Value) || len(w.Path) > maxPathBytes // CDP drops bytes that are not UTF-8
		if w.Priority != "Medium" {
			cookie.Priority = w.Priority
		}
		if w.PartitionKey != nil {
			cookie.PartitionKey, cookie.CrossSiteAncestor = w.PartitionKey.TopLevelSite, &w.PartitionKey.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, nil
}

// setCookies sets all of the cookies or, if the browser finds one malformed, none.
func setCookies(ctx context.Context, browser *devtools.Endpoint, cookies []Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	return callBrowser(ctx, browser, "Storage.setCookies", cookieList{onWire(cookies)}, nil)
}

func onWire(cookies []Cookie) []wireCookie {
	list := make([]wireCookie, len(cookies))
	for i, c := range cookies {
		w := wireCookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite, Priority: c.Priority}
		if c.IsSession() {
			w.Expires = -1
		}
		if c.PartitionKey != "" {
			w.PartitionKey = &partition{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor}
		}
		list[i] = w
	}
	return list
}

// nameMalformed finds out which cookie made the browser refuse them all, since it does not say. It tries them in a throwaway jar.
func nameMalformed(ctx context.Context, browser *devtools.Endpoint, cookies []Cookie) string {
	const unknown = "a cookie"
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return unknown
	}
	defer conn.Close()
	var jar struct{ BrowserContextID string }
	if conn.Call(ctx, "Target.createBrowserContext", map[string]bool{"disposeOnDetach": true}, &jar) != nil {
		return unknown
	}
	refused, _ := devtools.SetCookies(ctx, conn, jar.BrowserContextID, onWire(cookies))
	if len(refused) == 0 {
		return unknown
	}
	return refused[0].String()
}

func deleteCookies(ctx context.Context, browser *devtools.Endpoint, cookies []Cookie) error {
	expired := slices.DeleteFunc(slices.Clone(cookies), func(c Cookie) bool { return len(c.Path) > maxPathBytes }) // those would fail the call
	for i := range expired {
		expired[i].Expires = 1
	}
	return setCookies(ctx, browser, expired)
}

// without returns the cookies that others has no counterpart of.
func without(cookies, others []Cookie) []Cookie {
	known := make(map[identity]bool, len(others))
	for _, other := range others {
		known[other.identity()] = true
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(c Cookie) bool { return known[c.identity()] })
}

func unexpired(cookies []Cookie) []Cookie {
	now := time.Now()
	return slices.DeleteFunc(slices.Clone(cookies), func(c Cookie) bool { return c.expired(now) })
}

// checkCookies finds those that the browser dropped without a word.
func checkCookies(ctx context.Context, browser *devtools.Endpoint, wanted []Cookie) error {
	held, err := Cookies(ctx, browser)
	if missing := unexpired(without(wanted, held)); err == nil && len(missing) > 0 {
		return fmt.Errorf("the browser did not keep %d of the %d cookies, among them %q of %s. It keeps at most 180 a site and 3,300 in all; "+
			"load fewer with --site", len(missing), len(wanted), missing[0].Name, missing[0].Host())
	}
	return err
}

// Unexpired returns the state without the cookies whose time has passed, and notes those in LeftOut.
func (s State) Unexpired() State {
	all := s.Cookies
	if s.Cookies = unexpired(all); len(s.Cookies) < len(all) {
		expired := State{Cookies: without(all, s.Cookies)}
		s.LeftOut = append(slices.Clip(s.LeftOut), fmt.Sprintf("Cookies that have expired are left out (%d of %d), of %s; a login may have ended with them.",
			len(expired.Cookies), len(all), SomeOf(expired.Hosts())))
	}
	return s
}
