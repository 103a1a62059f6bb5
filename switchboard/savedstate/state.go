// Package savedstate takes a browser's cookies and localStorage out, keeps
// them in a file, and puts them into a browser again.
package savedstate

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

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

// Origin is the localStorage of one origin.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB is read only to say that it is not loaded.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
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

// parse checks a whole state before any of it is used. Its errors quote no value.
func parse(data []byte) (State, error) {
	var state State
	err := json.Unmarshal(data, &state)
	if state.Version > formatVersion {
		return State{}, fmt.Errorf("it comes from a newer bp (format %d); upgrade this one", state.Version)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return State{}, fmt.Errorf("it is neither encrypted by bp nor whole JSON (the fault is at byte %d)", syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return State{}, fmt.Errorf("its %q has the wrong type, at byte %d", mismatch.Field, mismatch.Offset)
	}
	if err != nil || state.Cookies == nil && state.Origins == nil {
		return State{}, errors.New(`it is not a saved state, which is an object with "cookies" and "origins"`)
	}
	for i := range state.Cookies {
		if err := state.Cookies[i].check(); err != nil {
			return State{}, fmt.Errorf("cookie %d (%q) %w", i+1, state.Cookies[i].Name, err)
		}
	}
	for i := range state.Origins {
		if err := state.Origins[i].check(); err != nil {
			return State{}, fmt.Errorf("origin %d %w", i+1, err)
		}
	}
	return state, nil
}

func (c *Cookie) check() error {
	if c.Path == "" {
		c.Path = "/"
	}
	switch {
	case c.Host() == "":
		return errors.New(`has no "domain"`)
	case c.SameSite != "" && c.SameSite != "Strict" && c.SameSite != "Lax" && c.SameSite != "None":
		return errors.New(`has a "sameSite" other than Strict, Lax or None`)
	}
	return nil
}

func (o *Origin) check() error {
	origin, ok := webOrigin(o.Origin)
	if !ok {
		return errors.New("is not an http or https origin")
	}
	o.Origin = origin
	for i, item := range o.LocalStorage {
		if !isString(item.Name) || !isString(item.Value) {
			return fmt.Errorf(`(%s) has an item, number %d, whose "name" or "value" is not a string`, origin, i+1)
		}
	}
	return nil
}

func isString(value json.RawMessage) bool { return len(value) > 0 && value[0] == '"' }

// webOrigin returns the origin of an http or https address, as a page spells it.
func webOrigin(address string) (origin string, ok bool) {
	if parsed, err := url.Parse(address); err == nil {
		origin = devtools.Origin(parsed)
	}
	return origin, origin != ""
}
