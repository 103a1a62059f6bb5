package signin

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
	"bp/switchboard/savedstate"
)

// Result is one health check, and one line of its log.
type Result struct {
	Time    time.Time `json:"time"`
	Profile string    `json:"profile"`
	URL     string    `json:"url"`
	// FinalURL keeps no query that a site added, since providers put codes and tokens there.
	FinalURL string `json:"final_url"`
	OK       bool   `json:"ok"`
	// Status is SignedIn, SignedOut, Failed, NoBrowser or, where the page cannot tell, Unknown.
	Status Status `json:"status"`
	Reason string `json:"reason"`
}

// Site is the host that was checked.
func (r Result) Site() string {
	address, err := url.Parse(r.URL)
	if err != nil {
		return ""
	}
	return address.Host
}

// Age says how old the result is, in its largest unit, such as "5m" or "3d".
func (r Result) Age(now time.Time) string {
	switch age := now.Sub(r.Time); {
	case age < time.Minute:
		return "<1m"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	}
}

// Err is nil for a good result, and otherwise has the kind of its exit code.
func (r Result) Err() error {
	switch r.Status {
	case SignedIn, None:
		return nil
	case SignedOut:
		return fault.Advise(fault.SignedOut.Errorf("%s is signed out: %s", r.Profile, r.Reason), "sign in again with %s", loginRemedy(r.Profile, r.URL))
	case Unknown:
		err := fault.Failed.Errorf("bp cannot tell whether %s is signed in: %s", r.Profile, r.Reason)
		return fault.Advise(err, "name a private page, or give a text that only a signed-in person sees with %s", fault.Retry("expect", "TEXT"))
	case NoBrowser:
		return fault.NoBrowser.Errorf("%s could not be checked: %s", r.Profile, r.Reason)
	}
	return fault.Failed.Errorf("%s could not be checked: %s", r.Profile, r.Reason)
}

// loginRemedy names both, since a bare `bp login` may mean another profile, or Google.
func loginRemedy(profile, address string) fault.Remedy {
	return fault.Run("login", plaintext.ShellWord(address)).With("profile", plaintext.ShellWord(profile))
}

// webURL completes what a person typed, and refuses all but the web.
func webURL(typed string) (*url.URL, error) {
	address, err := devtools.NormalizeURL(typed)
	if err != nil {
		return nil, err
	}
	parsed, err := url.Parse(address)
	if err != nil || devtools.Origin(parsed) == "" {
		return nil, fault.Usage.Errorf("a login needs an http or https address, such as https://example.com/account")
	}
	return parsed, nil
}

func statusOf(err error) Status {
	if fault.KindOf(err) == fault.NoBrowser {
		return NoBrowser
	}
	return Failed
}

func isGoogleAddress(address *url.URL) bool {
	return savedstate.IsGoogle(strings.ToLower(address.Hostname()))
}

func verdict(asked, final *url.URL, expect string, seen sight) (Status, string) {
	answered := strings.TrimSpace(fmt.Sprintf("%s answered HTTP %d %s", final.Host, seen.status, http.StatusText(seen.status)))
	switch {
	case seen.status == http.StatusUnauthorized || seen.status == http.StatusForbidden:
		return SignedOut, answered
	case seen.status >= http.StatusBadRequest:
		return Failed, answered
	case seen.netError == aborted:
		return Failed, "the address gives a download or an empty reply, not a page"
	case seen.netError != "":
		return Failed, fmt.Sprintf("%s did not load (%s)", final.Host, seen.netError)
	case !sameOrigin(asked, final):
		return SignedOut, "the page ended on another origin, " + cmp.Or(devtools.Origin(final), final.Scheme+":")
	case seen.HasForm:
		return SignedOut, "the page shows a sign-in form"
	case expect != "" && !seen.HasText:
		return SignedOut, fmt.Sprintf("the page does not show %q", expect)
	case expect != "":
		return SignedIn, fmt.Sprintf("the page shows %q", expect)
	case !isUnder(final.Path, asked.Path):
		return SignedOut, "the page ended on another path, " + final.EscapedPath()
	}
	return SignedIn, "the page loads, with no sign-in form"
}

// sameOrigin lets http become https, which browsers do by themselves.
func sameOrigin(asked, final *url.URL) bool {
	wanted, got := devtools.Origin(asked), devtools.Origin(final)
	return got == wanted || got == strings.Replace(wanted, "http:", "https:", 1)
}

func isUnder(path, asked string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(asked, "/")+"/")
}

func loggable(address, asked *url.URL) string {
	shown := *address
	shown.User = nil
	if shown.RawQuery != asked.RawQuery {
		shown.RawQuery = ""
	}
	if shown.Fragment != asked.Fragment {
		shown.Fragment = ""
	}
	return secrets.URL(shown.String())
}
