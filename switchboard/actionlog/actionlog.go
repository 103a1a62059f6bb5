// Package actionlog keeps the record of what was done in a profile's browser, and by whom.
// The keeper writes it, and anyone of the same user may read it, also while the browser is stopped.
package actionlog

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// Entry is one thing that was done or refused.
type Entry struct {
	Time    time.Time `json:"time"`
	Profile string    `json:"profile"`
	// Client is a kind and a name, such as "session default" or "cdp node[412]", or "browser" for a page's own request.
	Client string `json:"client"`
	// Verb is one of bp's, or one of the constants.
	Verb string `json:"verb"`
	// Target is the element that was acted on, or the host that was refused. It is never what was typed.
	Target string `json:"target"`
	URL    string `json:"url"`
	OK     bool   `json:"ok"`
}

// The verbs that are not bp's commands.
const (
	Connect    = "connect"
	Disconnect = "disconnect"
	Navigate   = "navigate"
	Blocked    = "blocked"
)

// A log is two files. When the current one is full, it replaces the older.
const (
	maxFileBytes  = 1 << 20
	maxFieldBytes = 300
)

func currentPath(stateDir string) string { return filepath.Join(stateDir, "actions.jsonl") }
func olderPath(stateDir string) string   { return filepath.Join(stateDir, "actions.1.jsonl") }

// bareURL drops all of an address that could hold what someone typed: its user, query and
// fragment, and the whole of one that is its own content.
func bareURL(address string) string {
	if end := strings.IndexAny(address, "?#;"); end >= 0 {
		address = address[:end]
	}
	scheme, rest, found := strings.Cut(address, ":")
	switch {
	case !found:
		return ""
	case strings.HasPrefix(rest, "//") && !slices.Contains([]string{"data", "javascript", "mailto"}, strings.ToLower(scheme)):
		authority, path, hasPath := strings.Cut(rest[2:], "/")
		if address = scheme + "://" + authority[strings.LastIndex(authority, "@")+1:]; hasPath {
			address += "/" + path
		}
		return secrets.URL(address)
	case scheme == "about":
		return address
	default:
		return scheme + ":"
	}
}

func shorten(text string) string {
	if len(text) <= maxFieldBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxFieldBytes], "") + "…"
}

// String is one line without the profile, safe for a terminal.
func (e Entry) String() string {
	parts := slices.DeleteFunc([]string{e.Verb, e.Target, e.URL}, func(part string) bool { return part == "" })
	if !e.OK && e.Verb != Blocked {
		parts = append(parts, "(failed)")
	}
	return plaintext.Line(fmt.Sprintf("%s  %-18s  %s", e.Time.Local().Format(time.DateTime), e.Client, strings.Join(parts, " ")))
}
