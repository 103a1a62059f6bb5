package signin

import (
	"context"
	"net/url"
	"strings"
	"time"

	"bp/internal/fault"
	"bp/switchboard/savedstate"
)

// glanceTimeout bounds the look at the login's tab, which a dialog may block.
const glanceTimeout = 3 * time.Second

// Outcome is how a login ended.
type Outcome struct {
	Profile string `json:"profile"`
	// Status is SignedIn, SignedOut or, where bp has no way to tell, Unknown.
	Status Status `json:"status"`
	Reason string `json:"reason"`

	address string
}

// Err is non-nil, of kind fault.SignedOut, if the person is known not to be signed in.
func (o Outcome) Err() error {
	if o.Status != SignedOut {
		return nil
	}
	return fault.Advise(fault.SignedOut.Errorf("%s is still signed out: %s", o.Profile, o.Reason), "run %s again", loginRemedy(o.Profile, o.address))
}

// lastSight is what the login's tab shows now. It is empty if the tab is gone.
func (l *Login) lastSight(ctx context.Context) (last sight) {
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	if tab, err := l.Browser.DialTarget(ctx, l.tab); err == nil {
		defer tab.Close()
		_ = survey(ctx, tab, "", &last)
	}
	return last
}

// confirm never takes a page that merely loads for a login: it may be public.
func (l *Login) confirm(ctx context.Context, last sight) Outcome {
	p := l.Browser.Profile
	outcome := Outcome{Profile: p.Name, address: loggable(l.address, l.address), Status: Unknown, Reason: `bp has no page to check; give the profile a "health" member with a "url"`}
	switch {
	case p.Health != nil && (sameSite(p.Health.URL, l.address.String()) || sameSite(p.Health.URL, last.URL)):
		quiet, health := *p, *p.Health
		quiet.Health, health.OnFailure = &health, "" // the person is right here
		result, err := Check{}.Run(ctx, l.board.Quiet(), &quiet)
		if outcome.Reason = result.Reason; result.Status == SignedIn || result.Status == SignedOut {
			outcome.Status = result.Status
		} else if result.Status == Unknown {
			outcome.Reason += `; give "health" a private page as its "url", or an "expect" text`
		} else if result.Status == "" {
			outcome.Reason = err.Error()
		}
	case isGoogleAddress(l.address):
		google := GoogleAccounts(ctx, l.Browser.Endpoint)
		switch outcome.Reason = google.Reason; google.Status {
		case SignedIn:
			outcome.Status, outcome.Reason = SignedIn, google.String()
		case SignedOut, None:
			outcome.Status = SignedOut
		}
	case last.HasForm: // so would a stale tab, if the person went on in another
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		if again, err := look(ctx, l.Browser.WithScratchTab, l.address.String(), loadOptions{}); err == nil && again.HasForm {
			outcome.Status, outcome.Reason = SignedOut, "the page shows a sign-in form"
		}
	}
	return outcome
}

func sameSite(a, b string) bool {
	site := func(address string) string {
		if parsed, err := url.Parse(address); err == nil {
			return savedstate.SiteOf(strings.ToLower(parsed.Hostname()))
		}
		return ""
	}
	return site(a) != "" && site(a) == site(b)
}
