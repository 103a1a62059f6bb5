package tui_test

import (
	"fmt"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/signin/signintest"
)

func TestAProfileIsCheckedEditedRenamedAndCloned(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	user := bptest.New(t, fmt.Sprintf(`{"profiles": {"work": {"port": $PORT, "health": {"url": "%s/home"}}}}`, site.App))
	user.Run("switch", "work")
	user.Run("open", "--session", "agent7", site.App+"/home")
	site.SignIn(t, devtools.Local(user.Port("PORT")))
	term := bptest.OpenTUI(t, user, 160, 45)
	term.Await(`\* work +● running .* \d+(\.\d)? [MG]i?B +agent7`)
	term.Await(`◂ agent7`)
	term.Await(`Log of work(?s:.*)session agent7 +open`)
	term.Press("H")
	term.Await(`login +signed in at 127\.0\.0\.1:\d+, <?1m ago`)

	// The cursor goes to an opened tab even if a filter would hide it.
	term.Press("Tab", "/", "blank", "Enter", "o", titled(t)+"/new", "Enter")
	term.Await(`Opened a tab`)
	term.Await(`The new page`)
	term.Press("x")
	term.Await(`Closed: The new page`)

	term.Press("h", "x")
	term.Await(`(?s)Stop work\?.*session.*agent7`)
	term.Press("n", "E", "Ada at Acme", "Tab", "reddish", "Enter")
	term.Await(`"color" must be`)
	term.Press("C-u", "red", "Enter")
	term.Await(`(?s)note +Ada at Acme.*color +red`)

	term.Press("R", "C-u", "acme", "Enter")
	term.Await(`\* acme +● running`)
	term.Press("C", "copy", "Enter")
	term.Await(`No site is named`)
	term.Press("Tab", "all", "Enter")
	term.Await(`Added copy, with [1-9]\d* cookies?`)
	term.Await(`Tabs in copy`)
	if p := user.Profile("acme"); p.Note != "Ada at Acme" || p.Color.Name != "red" || user.Board().Config.Find("work") != nil {
		t.Errorf("got %+v", p)
	}
}

func TestWatchingIsNoUse(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "idle_stop": "4s"}}}`)
	term := bptest.OpenTUI(t, user, 160, 45)
	term.Press("s")
	term.Await(`work is running`)
	term.Await(`work +○ stopped`)
	if state := statusOf(user, "work").State; state != switchboard.Stopped {
		t.Errorf("the browser is %s", state)
	}
}
