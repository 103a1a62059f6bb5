package cli_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/signin/signintest"
)

func TestViewFollowsSessionsThroughARestart(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, `"color": "#102030"`)
	user.Expect(3, "stopped", "view")
	user.Run("open", site.Provider+"/login")
	browsertest.Open(t, workBrowser(user), site.App+"/whoami")
	view := beginWaiting(t, user, "view", "--port", "$PORT_VIEW")
	link := view.line()
	response, err := http.Get(user.Expand("http://127.0.0.1:$PORT_VIEW/"))
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("without the token: %v, %v", response, err)
	}
	own := browsertest.Start(t, browsertest.Options{}).Endpoint
	person := liveviewtest.Open(t, own, link)
	const shownOwner = `.tab[aria-current="true"] small`
	person.Sees("#address", site.Provider+"/login")
	person.Sees(shownOwner, "default")
	type client struct {
		Kind string
		PID  int
	}
	if clients := bptest.JSON[[]client](user, "clients"); !slices.Contains(clients, client{"view", view.cmd.Process.Pid}) {
		t.Errorf("the view is not among the clients %v", clients)
	}

	user.Run("open", site.Provider+"/whoami", "--session", "helper")
	person.Sees(shownOwner, "helper")
	named := beginWaiting(t, user, "view", "--port", "$PORT_NAMED", "--session", "helper")
	second := liveviewtest.Open(t, own, named.line())
	user.Run("open-tab", site.App+"/whoami")
	person.Sees("#address", site.App+"/whoami")
	second.Sees("#tabs", "default")
	second.Sees(shownOwner, "helper")
	second.Click("#done")
	named.ends(0, "")

	user.Run("restart")
	user.Run("open", site.Provider+"/login")
	person.Sees("#address", site.Provider+"/login")
	person.Sees("#screen", "")
	view.interrupt()
	view.ends(0, "")
	person.Sees("#message", "has ended")

	all := beginWaiting(t, user, "view", "--all", "--port", "$PORT_VIEW")
	person = liveviewtest.Visit(t, own, all.line())
	person.Sees(`.card[aria-label="work"] canvas`, "")
	person.WaitFor(`cards.children.length === 1 && getComputedStyle(cards.firstChild).borderTopColor === "rgb(16, 32, 48)"`)
	user.Run("open", "--profile", "other", site.App+"/whoami")
	person.Sees(`.card[aria-label="other"] .tabs`, "cookie false")
	person.Sees("#log", "open "+site.App+"/whoami")
	person.WaitFor(fmt.Sprintf(`log.textContent.split("work · view bp[%d]").length === 2`, all.cmd.Process.Pid)) // once, for all its connections
	person.Photograph("all")
	user.Run("stop", "work")
	person.WaitFor(`cards.children.length === 1`)
	person.Click("#done")
	all.ends(0, "")
}
