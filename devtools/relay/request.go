// Package relay passes a CDP client's requests and WebSockets on to another
// debugging port, and reads the requests that all of bp's ports take.
package relay

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"bp/devtools"
)

// Destination is a request's path, taken apart.
type Destination struct {
	// Pin is what follows /p/, or "".
	Pin string
	// Path is what a browser would be asked.
	Path string
}

// ParseDestination reports false for a path that no debugging port serves.
func ParseDestination(requested string) (d Destination, ok bool) {
	d.Path = strings.TrimSuffix(requested, "/") // Playwright asks for /json/version/
	rest, pinned := strings.CutPrefix(d.Path, "/p/")
	if pinned {
		d.Pin, rest, _ = strings.Cut(rest, "/")
		d.Path = strings.TrimSuffix("/"+rest, "/")
	}
	// A ".." must not climb out of the path that a grid gave the profile, with its token.
	clean := d.Path == "" || d.Path == path.Clean(d.Path)
	known := d.IsBrowser() || d.Path == "/json" || strings.HasPrefix(d.Path, "/json/") || strings.HasPrefix(d.Path, "/devtools/")
	return d, clean && known && (!pinned || d.Pin != "")
}

// Prefix is "" or "/p/NAME", encoded.
func (d Destination) Prefix() string {
	if d.Pin == "" {
		return ""
	}
	return "/p/" + url.PathEscape(d.Pin)
}

// IsBrowser reports whether the path is that of the browser's own WebSocket, with any id or none.
func (d Destination) IsBrowser() bool {
	return d.Path == "" || d.Path == "/cdp" || d.Path == "/devtools/browser" || strings.HasPrefix(d.Path, "/devtools/browser/")
}

// IsLookup reports whether the request changes nothing.
func (d Destination) IsLookup() bool {
	return d.Path == "/json" || d.Path == "/json/list" || d.Path == "/json/version" || d.Path == "/json/protocol"
}

// IsFromPage reports whether a web page may have made the request.
func IsFromPage(r *http.Request) bool {
	// "Sec-Fetch-Site: none" survives a redirect from any site, but only in a navigation. chromedriver sends it with a plain fetch.
	isChromedriver := r.Header.Get("Sec-Fetch-Site") == "none" && r.Header.Get("Sec-Fetch-Mode") == "no-cors" && r.UserAgent() == "chromedriver"
	return r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil && !isChromedriver || !devtools.IsLoopbackHost(r.Host)
}

// IsUpgrade reports whether the request opens a WebSocket.
func IsUpgrade(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}
