// Package savedstate takes a browser's cookies, localStorage and IndexedDB out,
// keeps them in a file, and puts them into a browser again.
package savedstate

import (
	"net/url"
	"strings"

	"github.com/segmentio/encoding/json"
	"golang.org/x/net/idna"

	"bp/devtools"
)

// formatVersion is that of the JSON inside an encrypted file.
const formatVersion = 1

// State is a set of logins. Its JSON is Playwright's storage state, with a version in bp's own files.
type State struct {
	Version int      `json:"version,omitempty"`
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
	// LeftOut says, a sentence each, what the browser or the file held that this state does not.
	LeftOut []string `json:"-"`
}

// Cookie is one cookie, in Playwright's terms.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // with a leading dot if subdomains get it too
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // Unix seconds, or -1 for a session cookie
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
	Priority          string `json:"priority,omitempty"`

	stuck bool // the browser holds it, but CDP cannot move it
}

// Origin is the storage of one origin.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB is a list of databases, which only scripts in the browser decode.
	// An empty list says that the origin has none. Without a list, a load leaves them alone.
	IndexedDB json.RawMessage `json:"indexedDB,omitempty"`

	leftOut []string
}

// Item holds two JSON strings, undecoded: pages store half surrogate pairs, which a Go string would lose.
type Item struct {
	Name  json.RawMessage `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Host is the cookie's domain without a leading dot, as the browser spells it.
func (c Cookie) Host() string {
	host, _ := idna.ToASCII(strings.ToLower(strings.TrimPrefix(c.Domain, "."))) // the browser judges a name that this rejects
	return host
}

// IsSession reports whether the cookie has no expiry of its own.
func (c Cookie) IsSession() bool { return c.Expires <= 0 }

func (o Origin) host() string {
	parsed, err := url.Parse(o.Origin)
	if err != nil {
		return ""
	}
	return bracketed(parsed.Hostname())
}

// bracketed spells an IPv6 address as cookies do.
func bracketed(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

// webOrigin returns the origin of an http or https address, as a page spells it.
func webOrigin(address string) (origin string, ok bool) {
	if parsed, err := url.Parse(address); err == nil {
		origin = devtools.Origin(parsed)
	}
	return origin, origin != ""
}
