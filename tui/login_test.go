package tui_test

import (
	"fmt"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/switchboard/signin/signintest"
)

func TestLoginKeyAndLastHealthResult(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"work": {"port": $PORT, "health": {"url": "%s/home"}}}}`, site.App))
	term := bptest.OpenTUI(t, user, 130, 30)
	user.Expect(4, "signed out", "health", "-p", "work")
	term.Await(`work .* ✗ signed out (<1m|\dm) 127\.0\.0\.1`)
	term.Await(`L login`)

	term.Press("L")
	term.Await(`Sign in as work`)
	term.Press("Enter")
	term.Await(`^http://127.0.0.1:\d+/\?token=`)
	site.SignIn(t, devtools.Local(user.Port("PORT")))
	term.Press("C-c")
	term.Await(`work .* ✓ signed in`)
}
