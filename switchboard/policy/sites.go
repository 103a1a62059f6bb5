package policy

import (
	"fmt"
	"net"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/launcher"
)

// Sites judges addresses by a profile's "allow" list. The browser's flags enforce
// the list; this explains a refusal, and keeps the browser off files and its own pages.
type Sites struct {
	Profile string
	Allowed launcher.Sites
}

// BlockedError is a refusal by "allow".
type BlockedError struct {
	// What is the host, or else the scheme or the call that was refused.
	What string
	URL  string
	text string
}

func (e *BlockedError) Error() string { return e.text }

// Vet says why the browser may not load an address, or returns nil.
func (s Sites) Vet(address string) error {
	scheme, _, _ := strings.Cut(address, ":")
	web := strings.TrimPrefix(address, "blob:")
	if scheme == "ws" || scheme == "wss" {
		web = "http" + strings.TrimPrefix(address, "ws")
	}
	host, port, isWeb := webHost(web)
	if !isWeb {
		return s.vetScheme(address)
	}
	if ascii, err := idna.ToASCII(host); err == nil {
		host = ascii
	}
	return s.vetHost(host, port, address)
}

// VetDocument also allows the browser's PDF viewer. The PDF's own address is vetted as any page's.
func (s Sites) VetDocument(address string) error {
	if address == pdfViewer {
		return nil
	}
	return s.Vet(address)
}

func (s Sites) vetHost(host string, port int, address string) error {
	if len(s.Allowed) == 0 || s.Allowed.Has(host, strconv.Itoa(port)) {
		return nil
	}
	what := net.JoinHostPort(host, strconv.Itoa(port))
	if isUsualPort(port) {
		what = what[:strings.LastIndex(what, ":")]
	}
	err := &BlockedError{What: what, URL: address, text: fmt.Sprintf("profile %q does not allow %.300s", s.Profile, plaintext.Line(what))}
	site, notSite := launcher.ParseSite(what)
	if notSite != nil {
		return err
	}
	name := plaintext.ShellWord(s.Profile)
	allow := fault.Run("set", name)
	for _, listed := range append(s.Allowed[:len(s.Allowed):len(s.Allowed)], site) { // the list replaces the one that is there
		allow = allow.With("allow", plaintext.ShellWord(string(listed)))
	}
	return fault.Advise(err, "its owner can allow it with %s and then %s", allow, fault.Run("restart", name))
}

// vetScheme passes what is on the web or has no source. It takes only an address that
// starts with its scheme, since the browser drops spaces and control characters from one.
func (s Sites) vetScheme(address string) error {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	page, _, _ := strings.Cut(strings.ReplaceAll(rest, "?", "#"), "#")
	switch {
	case len(s.Allowed) == 0, address == "", scheme == "http", scheme == "https", scheme == "data", scheme == "blob" && !strings.HasPrefix(rest, "file"):
		return nil
	case scheme+":"+page == devtools.BlankPage, scheme+":"+page == "about:srcdoc":
		return nil
	}
	what := fmt.Sprintf("%.30s:", plaintext.Line(scheme))
	return &BlockedError{What: what, URL: address, text: fmt.Sprintf(`profile %q has "allow", so it opens no local file and no page of the browser's own (%s)`, s.Profile, what)}
}
