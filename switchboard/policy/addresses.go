// Package policy decides which sites, ports and files an agent may reach.
package policy

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"bp/devtools"
	"bp/devtools/page"
	"bp/switchboard/config"
)

// pdfViewer is the frame in which the browser shows a PDF.
const pdfViewer = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/index.html"

// Endpoint is an address from which a browser can be controlled.
type Endpoint struct {
	Host string `json:"host,omitempty"`
	Port int    `json:"port"`
	// AnyHost refuses the port under every host name, since a machine has more names than can be listed.
	AnyHost bool `json:"any_host,omitempty"`
}

// Endpoints lists those that a config names: the switchboard's and each profile's.
func Endpoints(c *config.Config) []Endpoint {
	endpoints := []Endpoint{{Port: c.ListenPort(), AnyHost: true}}
	for _, profile := range c.Profiles {
		if profile.URL == nil {
			endpoints = append(endpoints, Endpoint{strings.ToLower(profile.Host), profile.Port, true})
			continue
		}
		host, port, _ := webHost("http" + strings.TrimPrefix(strings.TrimPrefix(profile.URL.String(), "ws"), "http"))
		endpoints = append(endpoints, Endpoint{host, port, isThisMachine(host)})
	}
	return endpoints
}

// Addresses keeps an agent's tabs on the web: off this machine's files, the browser's own
// pages, and the ports from which a browser can be controlled. It refuses every web address until Follow.
type Addresses struct {
	endpoints atomic.Pointer[[]Endpoint]
	listeners listeners
}

// Follow puts the endpoints of a new reading of the config in force.
func (a *Addresses) Follow(endpoints []Endpoint) { a.endpoints.Store(&endpoints) }

// Forget has a local port looked at again, since something has begun to listen there.
func (a *Addresses) Forget(port int) { a.listeners.forget(port) }

// VetTyped completes an address that an agent gave, and vets it.
func (a *Addresses) VetTyped(typed string) (string, error) {
	address, err := devtools.NormalizeURL(typed)
	if err != nil {
		return "", fmt.Errorf("%.200q is not a URL; write one like example.com/page", typed)
	}
	return address, a.Vet(address)
}

// VetTab also allows a tab that has no address yet.
func (a *Addresses) VetTab(address string) error { return a.Vet(cmp.Or(address, devtools.BlankPage)) }

// VetDocument also allows the browser's PDF viewer. The PDF's own address is vetted as any page's.
func (a *Addresses) VetDocument(address string) error {
	if address == pdfViewer {
		return nil
	}
	return a.Vet(address)
}

// Vet says why an agent may not reach an address, or returns nil.
func (a *Addresses) Vet(address string) error {
	if base, _, _ := strings.Cut(address, "#"); base == devtools.BlankPage || strings.HasPrefix(address, "data:") {
		return nil
	}
	host, port, ok := webHost(strings.TrimPrefix(address, "blob:"))
	if !ok {
		withoutQuery, _, _ := strings.Cut(page.ShowURL(address), "?")
		return fmt.Errorf("%.200q is off limits: agents get http and https pages only, and no file or page of the browser's own", withoutQuery)
	}
	controls, err := a.controlsBrowser(host, port)
	switch {
	case err != nil:
		return fmt.Errorf("%s is off limits for now: %w", host, err)
	case controls:
		return fmt.Errorf("%s is off limits: port %d belongs to bp or to a browser", host, port)
	}
	return nil
}

// webHost reads only as far as the port, since browsers take paths that net/url refuses.
func webHost(address string) (host string, port int, ok bool) {
	scheme, authority, _ := strings.Cut(address, "://")
	usualPort := map[string]string{"http": "80", "https": "443"}[strings.ToLower(scheme)]
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	parsed, err := url.Parse("//" + authority[strings.LastIndex(authority, "@")+1:])
	if usualPort == "" || err != nil || parsed.Hostname() == "" {
		return "", 0, false
	}
	number, err := strconv.ParseUint(cmp.Or(parsed.Port(), usualPort), 10, 16)
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."), int(number), err == nil
}

func (a *Addresses) controlsBrowser(host string, port int) (bool, error) {
	endpoints := a.endpoints.Load()
	if endpoints == nil {
		return false, fmt.Errorf("the config has not been read, so port %d cannot be checked", port)
	}
	isLocal := isThisMachine(host)
	for _, endpoint := range *endpoints {
		// An endpoint on a usual port must not put the whole web off limits.
		if port == endpoint.Port && (host == endpoint.Host || endpoint.AnyHost && (isLocal || !isUsualPort(port))) {
			return true, nil
		}
	}
	if !isLocal {
		return false, nil
	}
	return a.listeners.controlsBrowser(port)
}

// suspectAuthorities has a wildcard pattern for each host and port that Vet could refuse a request for.
func (a *Addresses) suspectAuthorities() []string {
	authorities := []string{"*:*"}
	if endpoints := a.endpoints.Load(); endpoints != nil {
		for _, endpoint := range *endpoints {
			if isUsualPort(endpoint.Port) { // an address leaves that port out
				authorities = append(authorities, "*"+endpoint.Host)
			}
		}
	}
	return authorities
}

func isUsualPort(port int) bool { return port == 80 || port == 443 }

func isThisMachine(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.Unmap().IsLoopback() || ip.Unmap().IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
