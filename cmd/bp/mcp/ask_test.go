package mcp_test

import (
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
)

func TestAgentAsksThePerson(t *testing.T) {
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work")
	a, own := u.goAgent(t, nil), browsertest.Start(t, browsertest.Options{}).Endpoint
	a.fails("ask", nil, "give a message")
	a.does("navigate", args{"url": u.url("/counter")})
	ask := func(message string) string {
		return a.find(a.does("ask", args{"message": message}), `(http://\S+token=\w+)`)
	}

	link := ask("Solve the captcha")
	a.fails("navigate", args{"url": link}) // the agent cannot press Done itself
	person := liveviewtest.Open(t, own, link)
	person.Sees("#request", "Solve the captcha")
	person.Sees("#address", "/counter")
	person.Click("#done")
	a.does("ask", nil, "The user is done")

	liveviewtest.Open(t, own, ask("Once more")).Click("#cancel")
	a.fails("ask", args{"message": "Once more"}, "cancelled")
	a.fails("ask", nil, "give a message")
}
