package launcher

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Site is a host with its subdomains, and perhaps a port, as ParseSite spells it.
type Site string

// ParseSite reads a site as people write one: "Example.com", "*.example.com", "https://example.com/" or "[::1]:3000".
func ParseSite(typed string) (Site, error) {
	text := strings.ToLower(strings.TrimSpace(typed))
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://"), "/")
	host, port, err := net.SplitHostPort(text)
	hasPort := err == nil
	if !hasPort {
		host = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	}
	number, err := strconv.ParseUint(port, 10, 16)
	host, isHost := canonicalHost(strings.TrimPrefix(strings.TrimPrefix(host, "*."), "."))
	if !isHost || hasPort && (err != nil || number == 0) {
		return "", fmt.Errorf(`%.100q is not a site; write a host with no path, like "example.com" or "localhost:3000"`, typed)
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if hasPort {
		host += ":" + strconv.FormatUint(number, 10)
	}
	return Site(host), nil
}

// canonicalHost lets nothing through that has a meaning in the browser's rules.
func canonicalHost(host string) (string, bool) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.String(), ip.Zone() == "" && !ip.Is4In6()
	}
	host, err := idna.ToASCII(strings.TrimSuffix(host, "."))
	labels := strings.Split(host, ".")
	last := labels[len(labels)-1]
	// As a suffix, a name that ends in a number would match IP addresses.
	isNumeric := strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
	return host, err == nil && len(host) <= 253 && !isNumeric && !slices.Contains(labels, "") &&
		strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// split returns the host without brackets, and the port or "".
func (s Site) split() (host, port string) {
	if host, port, err := net.SplitHostPort(string(s)); err == nil {
		return host, port
	}
	return strings.Trim(string(s), "[]"), ""
}

func (s Site) isAddress() bool {
	host, _ := s.split()
	_, err := netip.ParseAddr(host)
	return err == nil
}

// Sites is a profile's "allow" list.
type Sites []Site

// Has reports whether a host, without brackets, is one of the sites at that port. With no port, it must be so at every port.
func (s Sites) Has(host, port string) bool {
	return slices.ContainsFunc(s, func(site Site) bool {
		own, ownPort := site.split()
		return (ownPort == "" || ownPort == port) && (host == own || !site.isAddress() && strings.HasSuffix(host, "."+own))
	})
}

// Cover reports whether a browser that was started with the other list reaches nothing beyond this one. An empty list limits nothing.
func (s Sites) Cover(other Sites) bool {
	return len(s) == 0 || len(other) > 0 && !slices.ContainsFunc(other, func(site Site) bool { return !s.Has(site.split()) })
}
