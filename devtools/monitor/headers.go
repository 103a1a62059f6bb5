package monitor

import (
	"maps"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/segmentio/encoding/json"
)

// headers are a request's or a response's, with their names in lower case. A repeated header has a line for each value.
type headers map[string]string

func readHeaders(raw network.Headers) headers {
	var all map[string]string
	_ = json.Unmarshal(raw, &all) // the browser sends only strings here
	kept, room := make(headers, len(all)), maxHeaderBytes
	// The short ones go first, so that one huge header does not push out the rest.
	for _, name := range slices.SortedFunc(maps.Keys(all), func(a, b string) int { return len(a) + len(all[a]) - len(b) - len(all[b]) }) {
		if room -= len(name); room <= 0 {
			kept["…"] = "more headers were dropped"
			break
		}
		kept[strings.ToLower(name)] = shorten(all[name], room)
		room -= len(all[name])
	}
	return kept
}

// onWire picks this request's from the headers that the network reported for its chain, or else returns those that the page knows.
func (r *request) onWire(reported []headers, known headers) headers {
	switch {
	case r.wireIndex < 0 || r.wireIndex >= len(reported):
		return known
	case r.chain.last == r: // it is sent again once a password is given
		return reported[len(reported)-1]
	default:
		return reported[r.wireIndex]
	}
}

func (r *request) requestHeaders() headers  { return r.onWire(r.chain.sent, r.sentHeaders) }
func (r *request) responseHeaders() headers { return r.onWire(r.chain.received, r.headers) }
