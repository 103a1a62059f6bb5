package devtools

import (
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopbackHost reports whether a Host header names this machine, which that
// of a site rebinding its DNS does not. Any port will do, since a tunnel may have its own.
func IsLoopbackHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, _ := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || address.IsLoopback()
}
