package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	cdpnetwork "github.com/mafredri/cdp/protocol/network"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard/savedstate"
)

// cookieFlags are the attributes of a cookie that is set.
type cookieFlags struct {
	Path     string        `flag:"path" help:"with set, the path under which it is sent (default /)"`
	Lasts    time.Duration `flag:"expires-in" help:"with set, how long it lasts, such as 24h (default: a session cookie)"`
	HTTPOnly bool          `flag:"http-only" help:"with set, hide it from scripts"`
	Secure   bool          `flag:"secure" help:"with set, send it over https only"`
}

// checkCookie quotes neither part, since either may be a secret.
func checkCookie(name, value string) error {
	const maxCookieBytes = 4096
	switch {
	case strings.ContainsAny(name, "=; ") || strings.Contains(value, ";") || strings.ContainsFunc(name+value, unicode.IsControl) || strings.TrimSpace(value) != value:
		return fault.Usage.Errorf("a cookie's name cannot hold =, ; or a space, nor its value a ;, a line break or spaces at its ends; percent-encode them")
	case len(name)+len(value) > maxCookieBytes:
		return fault.Usage.Errorf("a cookie's name and value may have at most %d bytes together", maxCookieBytes)
	}
	return nil
}

func (a *cookies) set(ctx context.Context, c *Call) error {
	address, err := a.address(ctx, c)
	if err != nil {
		return err
	}
	cookie := cdpnetwork.CookieParam{Name: a.Name, Value: *a.Value, Path: new(cmp.Or(a.Path, "/")), HTTPOnly: &a.HTTPOnly}
	// The browser makes a cookie secure if its URL is https.
	if cookie.URL = new(devtools.Origin(address)); a.Secure {
		cookie.URL = new(strings.Replace(*cookie.URL, "http:", "https:", 1))
	}
	if a.Lasts != 0 {
		cookie.Expires = cdpnetwork.TimeSinceEpoch(time.Now().Add(a.Lasts).Unix())
	}
	conn, err := c.Browser.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := devtools.SetCookies(ctx, conn, "", []cdpnetwork.CookieParam{cookie}); err != nil {
		return err
	}
	// It drops some without a word.
	held, err := savedstate.Cookies(ctx, c.Browser.Endpoint)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(held, func(h savedstate.Cookie) bool {
		_, host, _ := strings.Cut(*cookie.URL+":", "://")
		return h.Name == a.Name && h.Value == *a.Value && strings.HasPrefix(host, h.Domain+":")
	})
	if at < 0 {
		return fmt.Errorf("the browser refused the cookie %q; check its path and expiry, and that a name starting with __Secure- or __Host- has --secure", a.Name)
	}
	c.Reportf("set the cookie %q for %s", a.Name, held[at].Domain)
	c.Result(listedCookie{a.Name, nil, held[at].Domain, held[at].Path, int64(held[at].Expires), held[at].HTTPOnly, held[at].Secure}, "")
	return nil
}

// address is the site that was named, or else the tab's page.
func (a *cookies) address(ctx context.Context, c *Call) (*url.URL, error) {
	var text string
	var err error
	if len(a.Sites) > 0 {
		text, err = devtools.NormalizeURL(a.Sites[0])
	} else {
		text, err = c.Tab.Monitor().PageURL(ctx)
	}
	if err != nil {
		return nil, err
	}
	if address, err := url.Parse(text); err == nil && devtools.Origin(address) != "" {
		return address, nil
	}
	return nil, fault.Advise(errors.New("only an http or https page has cookies"), "open one, or name its host with %s", fault.Retry("site", "example.com"))
}
