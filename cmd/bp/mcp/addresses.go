package mcp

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
	"bp/switchboard"
	"bp/switchboard/config"
)

// addressGuard keeps an agent's tabs on the web: off this machine's files, the
// browser's own pages, and the ports from which a browser can be controlled.
type addressGuard struct {
	board     atomic.Pointer[switchboard.Board]
	listeners listeners
}

// follow puts a new reading of the config in force.
func (g *addressGuard) follow(board *switchboard.Board) { g.board.Store(board) }

// vetTyped completes an address that an agent gave, and vets it.
func (g *addressGuard) vetTyped(typed string) (string, error) {
	address, err := devtools.NormalizeURL(typed)
	if err != nil {
		return "", fmt.Errorf("%.200q is not a URL; write one like example.com/page", typed)
	}
	return address, g.vet(address)
}

// vetDocument also allows the frame in which the browser shows a PDF, whose own address is vetted as any page's.
func (g *addressGuard) vetDocument(address string) error {
	if address == "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/index.html" {
		return nil
	}
	return g.vet(address)
}

func (g *addressGuard) vet(address string) error {
	if base, _, _ := strings.Cut(address, "#"); base == devtools.BlankPage || strings.HasPrefix(address, "data:") {
		return nil
	}
	host, port, ok := webHost(strings.TrimPrefix(address, "blob:"))
	if !ok {
		return fmt.Errorf("%.200q is off limits: agents get http and https pages only, and no file or page of the browser's own", withoutQuery(address))
	}
	if g.controlsBrowser(host, port) {
		return fmt.Errorf("%s is off limits: port %d belongs to bp or to a browser", host, port)
	}
	return nil
}

func withoutQuery(address string) string {
	base, _, _ := strings.Cut(page.ShowURL(address), "?")
	return base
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

// controlsBrowser refuses a configured port under any name, since a machine has more names than can be listed.
func (g *addressGuard) controlsBrowser(host string, port int) bool {
	board := g.board.Load()
	isLocal := isThisMachine(host)
	byPortAlone := isLocal || port != 80 && port != 443
	if port == board.Config.ListenPort() && byPortAlone {
		return true
	}
	for _, profile := range board.Config.Profiles {
		itsHost, itsPort := endpointOf(profile)
		if port == itsPort && (host == itsHost || byPortAlone && (profile.URL == nil || isThisMachine(itsHost))) {
			return true
		}
	}
	return isLocal && g.listeners.controlsBrowser(board, port)
}

func endpointOf(profile *config.Profile) (host string, port int) {
	if profile.URL == nil {
		return strings.ToLower(profile.Host), profile.Port
	}
	host, port, _ = webHost("http" + strings.TrimPrefix(strings.TrimPrefix(profile.URL.String(), "ws"), "http"))
	return host, port
}

// configured matches the endpoints that the config names. An address leaves out the usual port of its scheme.
func (g *addressGuard) configured() []pattern {
	settings := g.board.Load().Config
	patterns := []pattern{pagesAt("*:" + strconv.Itoa(settings.ListenPort()))}
	for _, profile := range settings.Profiles {
		host, port := endpointOf(profile)
		if patterns = append(patterns, pagesAt("*:"+strconv.Itoa(port))); port == 80 || port == 443 {
			patterns = append(patterns, pagesAt("*"+host))
		}
	}
	return patterns
}

func isThisMachine(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.Unmap().IsLoopback() || ip.Unmap().IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
