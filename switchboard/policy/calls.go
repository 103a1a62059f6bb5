package policy

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// VetCall says why a CDP client may not make a call in a browser that has "allow", or returns nil. It refuses what would lead
// around the browser's flags or to a local file. A navigation to another site passes, since the client may answer it itself.
func (s Sites) VetCall(method string, params []byte) error {
	if len(s.Allowed) == 0 {
		return nil
	}
	refuse := func(why string) error {
		return &BlockedError{What: method, text: fmt.Sprintf(`profile %q has "allow", so it refuses %s, which %s`, s.Profile, method, why)}
	}
	domain, _, _ := strings.Cut(method, ".")
	switch {
	case domain == "Extensions", domain == "PWA", domain == "Tethering", domain == "Cast",
		method == "Target.exposeDevToolsProtocol", method == "Target.openDevTools", method == "Target.setRemoteLocations",
		method == "Target.sendMessageToTarget", method == "Browser.executeBrowserCommand":
		return refuse("could lead past the allowed sites")
	case method == "DOM.setFileInputFiles":
		if anyMember(params, isGiven, "files") {
			return refuse("reads local files; give the file's content instead of its path")
		}
	case method == "Input.dispatchDragEvent":
		if anyMember(params, func(data []byte) bool { return anyMember(data, isGiven, "files") }, "data") {
			return refuse("would drop local files")
		}
	case method == "Target.createBrowserContext":
		if anyMember(params, isGiven, "proxyServer", "proxyBypassList", "originsWithUniversalNetworkAccess") {
			return refuse("would set a proxy of its own")
		}
	case method == "Page.navigate", method == "Target.createTarget", method == "Fetch.continueRequest",
		method == "Network.continueInterceptedRequest", method == "Network.loadNetworkResource":
		var refusal error
		if anyMember(params, func(value []byte) bool {
			var address string
			_ = json.Unmarshal(value, &address) // the browser refuses what is no string
			refusal = s.vetScheme(address)
			return refusal != nil
		}, "url") && refusal == nil {
			return refuse("has arguments that cannot be read")
		}
		return refusal
	}
	return nil
}

func isGiven(value []byte) bool {
	return !slices.Contains([]string{`""`, "[]", "null"}, string(value))
}

// anyMember reports whether an object has a member of one of those names that passes the test, or cannot
// be read. It looks at each of two members with one name, since parsers differ in which they take.
func anyMember(object []byte, test func(value []byte) bool, names ...string) bool {
	if len(object) == 0 || string(object) == "null" {
		return false
	}
	tokens := json.NewTokenizer(object)
	wanted, start := false, 0
	for tokens.Next() {
		end := len(object) - tokens.Remaining()
		switch {
		case tokens.Depth == 1 && tokens.IsKey && tokens.Delim == 0:
			wanted = slices.Contains(names, string(tokens.String()))
		case tokens.Depth == 1 && tokens.Delim == ':':
			start = end
		case tokens.Depth == 1 && tokens.Delim == ',', tokens.Depth == 0 && tokens.Delim == '}':
			if wanted && test(bytes.TrimSpace(object[start:end-1])) {
				return true
			}
			wanted = false
		}
	}
	return tokens.Err != nil
}
