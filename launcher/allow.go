package launcher

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/devtools/intercept"
)

// The "allow" member is enforced by flags, so it holds for every context and client, and while the keeper is dead.
//
// The browser's proxy is the keeper, on the profile's own port, and only the allowed sites bypass it. So they cost
// nothing, and the keeper hears of every other request and refuses it. Behind that, the browser can resolve no other
// name or address, which also stops what ignores a proxy and what leaks through DNS.

// keeperAlias is the keeper's name as a proxy. It lets the browser reach that one port of loopback and no other.
const keeperAlias = "keeper.bp.invalid"

const resolverFlag = "--host-resolver-rules="

// CheckAllow refuses options beside which the allowed sites could not be enforced.
func (o Options) CheckAllow() error {
	switch {
	case len(o.Allow) == 0:
		return nil
	case len(o.Extensions) > 0:
		return errors.New(`"allow" cannot be enforced beside "extensions", which can change the proxy and read files; keep one`)
	case strings.HasPrefix(o.Proxy, "socks4:"):
		return errors.New(`"allow" cannot be enforced with a socks4 "proxy"; use an http, https or socks5 one`)
	}
	for _, arg := range o.Args {
		if undoesAllow(arg) {
			name, _, _ := strings.Cut(arg, "=")
			return fmt.Errorf(`"allow" cannot be enforced beside %s in "args"; keep one`, name)
		}
	}
	return nil
}

func undoesAllow(arg string) bool {
	name, value, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg, "-")), "=")
	has := func(text string, parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	return has(name, "proxy", "host-rules", "testing-fixed-http", "webrtc-ip-handling", "load-extension", "extensions-except", "extension-debugging",
		"load-and-launch", "file-access", "isolated-", "remote-debugging", "disable-web-security") ||
		has(name, "host-resolver-rules") && !strings.HasPrefix(arg, resolverFlag) ||
		strings.HasPrefix(name, "enable-") && has(value, "directsockets", "isolatedwebapp")
}

// allowFlags come after the user's own, since the last of two flags counts.
func (o Options) allowFlags(keeperPort int) []string {
	if len(o.Allow) == 0 {
		return nil
	}
	direct := []string{"<-loopback>"} // loopback would bypass the proxy unasked
	for _, site := range o.Allow {
		// With a "proxy", the keeper passes the allowed sites on to it. Loopback never goes to one.
		if host, _ := site.split(); o.Proxy == "" || devtools.IsLoopbackHost(string(site)) || strings.HasSuffix(host, ".localhost") {
			direct = append(direct, site.patterns(string(site))...)
		}
	}
	return []string{
		"--proxy-server=http://" + keeperAlias + ":" + strconv.Itoa(keeperPort),
		"--proxy-bypass-list=" + strings.Join(direct, ";"),
		resolverFlag + strings.Join(o.resolverRules(), ","),
		// WebRTC would send UDP past any proxy. The second spelling is the headless shell's.
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		// These would only fill the log with refusals.
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
	}
}

// patterns adds to a spelling of the site the wildcard for its subdomains.
func (s Site) patterns(spelling string) []string {
	if s.isAddress() {
		return []string{spelling}
	}
	return []string{spelling, "*." + spelling}
}

// resolverRules keeps the user's own mappings, which say where a name leads and not whether it may be reached.
func (o Options) resolverRules() []string {
	var own []string
	for _, arg := range o.Args {
		if rules, ok := strings.CutPrefix(arg, resolverFlag); ok {
			own = strings.Split(rules, ",")
		}
	}
	isMapped := func(pattern string) bool {
		return slices.ContainsFunc(own, func(rule string) bool {
			words := strings.Fields(strings.ToLower(rule))
			if len(words) != 3 || words[0] != "map" {
				return false
			}
			mapped, _ := Site(words[1]).split()
			return intercept.MatchURL(mapped, pattern) || intercept.MatchURL(pattern, mapped)
		})
	}
	rules := slices.Concat([]string{"MAP " + keeperAlias + " 127.0.0.1"}, own, []string{"MAP * ~NOTFOUND"})
	for _, site := range o.Allow {
		host, _ := site.split()
		for _, pattern := range site.patterns(host) {
			if !isMapped(pattern) { // an exclusion outranks every mapping
				rules = append(rules, "EXCLUDE "+pattern)
			}
		}
	}
	return rules
}
