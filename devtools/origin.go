package devtools

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// Origin spells the origin of an http or https address as browsers do: in lower
// case, in Punycode and without a default port. It is empty for any other address.
func Origin(address *url.URL) string {
	defaultPort := map[string]string{"http": "80", "https": "443"}[address.Scheme]
	host, err := idna.ToASCII(strings.ToLower(address.Hostname()))
	if defaultPort == "" || host == "" || err != nil {
		return ""
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := address.Port(); port != "" && port != defaultPort {
		host += ":" + port
	}
	return address.Scheme + "://" + host
}

// OriginOf is Origin for an address as a browser sends it. It reads only as far as the host, since Go would not parse every path.
func OriginOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return ""
	}
	return Origin(parsed)
}
