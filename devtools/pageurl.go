package devtools

import (
	"net/netip"
	"strings"
	"unicode"

	"bp/internal/fault"
)

// BlankPage is the address of an empty tab.
const BlankPage = "about:blank"

// NormalizeURL completes an address as a person types it. With no scheme it
// gets https://, or http:// for localhost and IP addresses.
func NormalizeURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if hasScheme(typed) {
		return typed, nil
	}
	authority := typed
	if end := strings.IndexAny(typed, "/?#"); end >= 0 {
		authority = typed[:end]
	}
	if authority == "" || authority[0] == '.' || authority[0] == '~' || strings.ContainsFunc(authority, unicode.IsSpace) {
		return "", fault.Usage.Errorf("%q is not a URL; write one like example.com/page, or file:///path for a file", typed)
	}
	if isLocalOrNumeric(authority[strings.LastIndex(authority, "@")+1:]) {
		return "http://" + typed, nil
	}
	return "https://" + typed, nil
}

// hasScheme tells "about:blank" from "localhost:3000" and "user:password@host".
func hasScheme(address string) bool {
	scheme, rest, found := strings.Cut(address, ":")
	if !found || scheme == "" || strings.ContainsAny(scheme, "/?#[@ ") {
		return false
	}
	switch strings.ToLower(scheme) {
	case "about", "data", "blob", "file", "javascript", "mailto", "view-source", "chrome", "http", "https":
		return true
	}
	return strings.HasPrefix(rest, "//")
}

func isLocalOrNumeric(hostPort string) bool {
	host, _, _ := strings.Cut(strings.ToLower(hostPort), ":")
	_, notIPv4 := netip.ParseAddr(host)
	return notIPv4 == nil || strings.HasPrefix(host, "[") || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
