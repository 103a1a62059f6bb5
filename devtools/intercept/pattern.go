package intercept

import (
	"strings"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"
)

// Pattern picks requests. The zero value picks every request, before it is sent.
type Pattern struct {
	// URL is matched against the whole address without its fragment. Only * is special: it stands for any text.
	URL  string
	Type network.ResourceType
	// AtResponse pauses the request once its response's headers have come.
	AtResponse bool
}

// Documents picks the requests for pages and frames.
func Documents() []Pattern { return []Pattern{{Type: network.ResourceTypeDocument}} }

// Everything picks every request.
func Everything() []Pattern { return []Pattern{{}} }

func (p Pattern) wire() fetch.RequestPattern {
	var wire fetch.RequestPattern
	if p.URL != "" {
		wire.URLPattern = new(strings.NewReplacer(`\`, `\\`, `?`, `\?`).Replace(p.URL))
	}
	if p.Type != "" {
		wire.ResourceType = &p.Type
	}
	if p.AtResponse {
		wire.RequestStage = fetch.RequestStageResponse
	}
	return wire
}

func (p Pattern) matches(address string, kind network.ResourceType) bool {
	return (p.Type == "" || loaderType(p.Type) == loaderType(kind)) && (p.URL == "" || MatchURL(p.URL, address))
}

// loaderType merges the types that the browser cannot tell apart when it pauses a request.
func loaderType(kind network.ResourceType) network.ResourceType {
	if kind == network.ResourceTypeFetch || kind == network.ResourceTypeEventSource {
		return network.ResourceTypeXHR
	}
	return kind
}

// MatchURL reports whether a pattern, in which * stands for any text, matches the whole address.
func MatchURL(pattern, address string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(address, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
