package serve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/internal/plaintext"
	"bp/switchboard"
	"bp/switchboard/config"
)

// destination is a request's path, taken apart.
type destination struct {
	pin    string // "" follows the switch
	prefix string // "" or "/p/NAME", encoded
	path   string // as the browser would be asked
}

func parseDestination(requested string) (d destination, ok bool) {
	d.path = strings.TrimSuffix(requested, "/") // Playwright asks for /json/version/
	if rest, pinned := strings.CutPrefix(d.path, "/p/"); pinned {
		d.pin, rest, _ = strings.Cut(rest, "/")
		d.prefix, d.path = "/p/"+url.PathEscape(d.pin), strings.TrimSuffix("/"+rest, "/")
	}
	// A ".." must not climb out of the path that a grid gave the profile, with its token.
	clean := d.path == "" || d.path == path.Clean(d.path)
	known := d.isBrowser() || d.path == "/json" || strings.HasPrefix(d.path, "/json/") || strings.HasPrefix(d.path, "/devtools/")
	return d, clean && known && (d.prefix == "" || d.pin != "")
}

// isBrowser ignores the id, so that a URL which a tool has remembered outlives a switch or a restart.
func (d destination) isBrowser() bool {
	return d.path == "" || d.path == "/cdp" || d.path == "/devtools/browser" || strings.HasPrefix(d.path, "/devtools/browser/")
}

func (s *Server) route(w http.ResponseWriter, r *http.Request, door string) {
	d, known := parseDestination(r.URL.Path)
	if door != "" {
		d.pin, known = door, known && d.prefix == ""
	}
	switch {
	case isFromPage(r):
		http.Error(w, "The switchboard answers no web page, and only on a loopback address.", http.StatusForbidden)
	case door == "" && strings.HasPrefix(r.URL.Path, "/bp/"):
		s.control(w, r)
	case !known:
		http.Error(w, "The switchboard serves /json/..., /devtools/... and /cdp, at its root and under /p/NAME.", http.StatusNotFound)
	case d.isBrowser() && !isUpgrade(r):
		http.Error(w, "This is bp's switchboard. Open a WebSocket here, or ask for "+d.prefix+"/json/version.", http.StatusUpgradeRequired)
	default:
		s.relay(w, r, d)
	}
}

// isFromPage also refuses "Sec-Fetch-Site: none", which survives a redirect from any site.
func isFromPage(r *http.Request) bool {
	return r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil || !devtools.IsLoopbackHost(r.Host)
}

func isUpgrade(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

func (s *Server) relay(w http.ResponseWriter, r *http.Request, d destination) {
	var reply devtools.Reply
	var farewell func()
	attempt := func() error {
		return s.withBrowser(r, d.pin, func(ctx context.Context, browser *switchboard.Browser, endTurn func()) (err error) {
			if isUpgrade(r) {
				farewell, err = splice(ctx, w, r, browser, d, endTurn)
			} else {
				reply, err = forward(ctx, r, browser, d)
			}
			return err
		})
	}
	err := attempt()
	// A switch that overtakes a request that changes nothing need not fail it.
	for range 10 {
		if _, wasCut := errors.AsType[cutError](err); !wasCut || !isUpgrade(r) && !isLookup(d.path) {
			break
		}
		err = attempt()
	}
	switch {
	case errors.Is(err, devtools.ErrNoTarget):
		http.Error(w, "No such target id in this browser; list its tabs again.", http.StatusNotFound)
	case err != nil:
		http.Error(w, plaintext.Block(err.Error()), http.StatusServiceUnavailable)
	case farewell != nil:
		farewell()
	default:
		w.Header().Set("Content-Type", reply.Header.Get("Content-Type"))
		w.Header().Set("Content-Length", strconv.Itoa(len(reply.Body)))
		w.WriteHeader(reply.Status)
		_, _ = w.Write(reply.Body)
	}
}

func isLookup(path string) bool {
	return path == "/json" || path == "/json/list" || path == "/json/version" || path == "/json/protocol"
}

// isOwnAddress spots a profile whose every request would come back as another.
func (s *Server) isOwnAddress(p *config.Profile) bool {
	host, port := net.JoinHostPort(p.Host, "0"), p.Port
	if p.URL != nil {
		address, _ := url.Parse(p.URL.String())
		host = address.Host
		port, _ = strconv.Atoi(address.Port())
	}
	return devtools.IsLoopbackHost(host) && (port == s.home.Config.ListenPort() || s.doors.has(port))
}
