package savedstate

import (
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"bp/devtools"
	"bp/internal/fault"
)

// SiteOf returns the registrable domain of a host, or the host if it has none.
func SiteOf(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// IsGoogle reports whether a host gets the cookies of a Google account.
func IsGoogle(host string) bool {
	site := SiteOf(host)
	_, public := publicsuffix.PublicSuffix(host)
	return public && strings.HasPrefix(site, "google.") || site == "youtube.com" || site == "blogger.com"
}

// Scope chooses part of a state. Its zero value is all of it.
type Scope struct {
	sites []string
	// ports holds, for each site, the one port whose storage is meant, or "". Cookies know no port.
	ports    []string
	noGoogle bool
}

// ForCopy is the scope of a state that leaves its profile: the named sites and
// their subdomains or, with none, all but Google's, where a copy can sign the original out.
func ForCopy(typedSites []string) (Scope, error) {
	scope, err := Only(typedSites)
	scope.noGoogle = len(typedSites) == 0
	return scope, err
}

// Only is the scope of the named sites and their subdomains, or of everything if none is named.
func Only(typedSites []string) (scope Scope, err error) {
	for _, typed := range typedSites {
		address, _ := devtools.NormalizeURL(strings.TrimLeft(strings.TrimSpace(typed), "*."))
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" {
			return Scope{}, fault.Usage.Errorf("%q is not a site; write one like example.com", typed)
		}
		host, _ := idna.ToASCII(strings.ToLower(parsed.Hostname())) // a name that it rejects matches nothing
		scope.sites, scope.ports = append(scope.sites, bracketed(host)), append(scope.ports, parsed.Port())
	}
	return scope, nil
}

func within(host, domain string) bool {
	return host == domain || strings.HasSuffix(host, "."+domain)
}

func (s Scope) hasHost(host string) bool {
	if len(s.sites) == 0 {
		return !s.noGoogle || !IsGoogle(host)
	}
	return slices.ContainsFunc(s.sites, func(site string) bool { return within(host, site) })
}

func (s Scope) hasOrigin(origin Origin) bool {
	parsed, err := url.Parse(origin.Origin)
	if err != nil || s.ports == nil {
		return s.hasHost(origin.host())
	}
	port := parsed.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[parsed.Scheme]
	}
	for i, site := range s.sites {
		if within(origin.host(), site) && (s.ports[i] == "" || s.ports[i] == port) {
			return true
		}
	}
	return false
}

// hasCookie also takes a parent domain's cookie that a named site receives.
func (s Scope) hasCookie(cookie Cookie) bool {
	return s.hasHost(cookie.Host()) ||
		strings.HasPrefix(cookie.Domain, ".") && slices.ContainsFunc(s.sites, func(site string) bool { return within(site, cookie.Host()) })
}

// Narrow returns the part of the state that lies in scope.
func (s State) Narrow(scope Scope) State {
	return State{
		LeftOut: s.LeftOut,
		Cookies: slices.DeleteFunc(slices.Clone(s.Cookies), func(c Cookie) bool { return !scope.hasCookie(c) }),
		Origins: slices.DeleteFunc(slices.Clone(s.Origins), func(o Origin) bool { return !scope.hasOrigin(o) }),
	}
}

func (s State) hosts() map[string]bool {
	hosts := map[string]bool{}
	for _, cookie := range s.Cookies {
		hosts[cookie.Host()] = true
	}
	for _, origin := range s.Origins {
		hosts[origin.host()] = true
	}
	return hosts
}

// Hosts lists the hosts that the state has cookies or storage for.
func (s State) Hosts() []string {
	return slices.Sorted(maps.Keys(s.hosts()))
}

// IsEmpty reports whether the state holds no cookie and no storage.
func (s State) IsEmpty() bool { return len(s.Cookies)+len(s.Origins) == 0 }

// HasGoogleLogin reports whether the state holds a Google account's cookies, such as SID and __Secure-1PSID.
func (s State) HasGoogleLogin() bool {
	return slices.ContainsFunc(s.Cookies, func(c Cookie) bool { return strings.HasSuffix(c.Name, "SID") && IsGoogle(c.Host()) })
}

// hasSubdomains is false for an IP address or a name such as localhost, where the browser drops a cookie's leading dot.
func hasSubdomains(host string) bool {
	_, notIP := netip.ParseAddr(host)
	return notIP != nil && strings.Contains(host, ".")
}
