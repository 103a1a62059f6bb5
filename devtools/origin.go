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
