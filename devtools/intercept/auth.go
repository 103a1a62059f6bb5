package intercept

import (
	"slices"

	"github.com/mafredri/cdp/protocol/fetch"

	"bp/devtools"
)

// Challenge is a server's or a proxy's demand for a password.
type Challenge struct {
	fetch.AuthRequiredReply
	// Repeated says that this request was given credentials before, so they were wrong.
	Repeated bool
}

// FromProxy reports whether a proxy asks, as opposed to the site.
func (c *Challenge) FromProxy() bool {
	return c.AuthChallenge.Source != nil && *c.AuthChallenge.Source == "Proxy"
}

// AuthAnswer is a rule's answer to a challenge. Where several rules match,
// credentials win, and then a cancellation.
type AuthAnswer struct{ response fetch.AuthChallengeResponse }

const (
	provideCredentials = "ProvideCredentials"
	cancelAuth         = "CancelAuth"
)

// LeaveAuth leaves the challenge to other rules and connections, and in the end to the browser's own box.
func LeaveAuth() AuthAnswer { return AuthAnswer{} }

// CancelAuth gives no password, so the page gets the 401 or 407.
func CancelAuth() AuthAnswer { return AuthAnswer{fetch.AuthChallengeResponse{Response: cancelAuth}} }

// Credentials answers with a name and a password, which the browser remembers until it stops.
func Credentials(user, password string) AuthAnswer {
	return AuthAnswer{fetch.AuthChallengeResponse{Response: provideCredentials, Username: &user, Password: &password}}
}

func (i *interceptor) answerChallenge(event devtools.Event) {
	var challenge Challenge
	if event.Decode(&challenge.AuthRequiredReply) != nil {
		i.failUnreadable(event)
		return
	}
	i.mu.Lock()
	challenge.Repeated = slices.Contains(i.authorized, authorization{challenge.RequestID, challenge.FromProxy()})
	i.mu.Unlock()
	response := fetch.AuthChallengeResponse{Response: "Default"}
	for _, active := range i.matching(func(p Pattern) bool { return p.matches(challenge.Request.URL, challenge.ResourceType) }) {
		if active.rule.OnAuth == nil {
			continue
		}
		if answer := active.rule.OnAuth(active.ctx, &challenge); answer.response.Response != "" {
			response = answer.response
		}
		if response.Response == provideCredentials {
			i.noteAuthorized(authorization{challenge.RequestID, challenge.FromProxy()})
			break
		}
	}
	i.conn.Send(i.ctx, "Fetch.continueWithAuth", fetch.NewContinueWithAuthArgs(challenge.RequestID, response))
}

// authorization tells a request's proxy from its site, since both may ask once.
type authorization struct {
	request fetch.RequestID
	proxy   bool
}

func (i *interceptor) noteAuthorized(given authorization) {
	const remembered = 256
	i.mu.Lock()
	defer i.mu.Unlock()
	i.authorized = append(i.authorized[max(0, len(i.authorized)-remembered):], given)
}
