package cli_test

import (
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/signin/signintest"
)

func TestAskThroughTheView(t *testing.T) {
	t.Parallel()
	site, user := signintest.NewSite(t), newSignInUser(t, "")
	user.Expect(2, "message is empty", "ask", " ")
	user.Expect(2, "too long", "ask", strings.Repeat("é", 1001))
	user.Expect(3, "stopped", "ask", "Help")
	user.Run("open", site.Provider+"/login")
	user.Expect(1, "no current tab", "ask", "Help", "--session", "idle")
	user.Run("emulate", "--device", "iPad Mini")
	const layout = "[outerWidth, screen.width, devicePixelRatio]"
	size, own := user.Run("eval", layout), browsertest.Start(t, browsertest.Options{}).Endpoint

	ask := beginWaiting(t, user, "ask", "Type the <b>password</b>", "--port", "$PORT_VIEW")
	person := liveviewtest.OpenOnPhone(t, own, ask.line())
	person.Sees("#request", "Type the <b>password</b>")
	tab := signintest.TabAt(t, workBrowser(user), site.Provider)
	person.ClickRemote(workBrowser(user), tab, "#password")
	person.Type(signintest.Password)
	person.Press("Enter", 0)
	liveviewtest.WaitFor(t, workBrowser(user), tab, `document.title === "Home" && innerWidth === 390`)
	browsertest.Eval[any](t, workBrowser(user), tab, `void setTimeout(() => (document.title = confirm("Stay signed in?")))`)
	person.Sees("#dialog", "Stay signed in?") // in a tab that the keeper holds too
	person.Click("#dialog-accept")
	liveviewtest.WaitFor(t, workBrowser(user), tab, `document.title === "true"`)
	person.Click("#done")
	ask.ends(0, "The person is done")
	if after := user.Run("eval", layout); after != size {
		t.Errorf("the page was %s, and is %s after the hand-over", size, after)
	}

	ask = beginWaiting(t, user, "ask", "Once more", "--port", "$PORT_VIEW")
	liveviewtest.Open(t, own, ask.line()).Click("#cancel")
	ask.ends(1, "cancelled")
}

func TestAskInTheWindow(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	user := newSignInUser(t, `"headless": false`).With("DISPLAY=" + browsertest.Display(t))
	user.Run("open", site.Provider+"/login")
	tab := signintest.TabAt(t, workBrowser(user), site.Provider)
	const hasBanner = `document.documentElement.lastChild.localName === "div"`

	ask := beginWaiting(t, user, "ask", "Solve <b>it</b>")
	liveviewtest.WaitFor(t, workBrowser(user), tab, hasBanner+` && !document.documentElement.outerHTML.includes("Solve")`)
	user.Run("open", site.App+"/whoami") // the banner goes along to another site
	liveviewtest.PressInBanner(t, workBrowser(user), tab, "Done")
	ask.ends(0, "The person is done")

	ask = beginWaiting(t, user, "ask", "Again")
	liveviewtest.PressInBanner(t, workBrowser(user), tab, "Cancel")
	ask.ends(1, "cancelled")

	ask = beginWaiting(t, user, "ask", "And again")
	liveviewtest.WaitFor(t, workBrowser(user), tab, hasBanner)
	ask.interrupt()
	liveviewtest.WaitFor(t, workBrowser(user), tab, "!("+hasBanner+")")
	if _ = ask.cmd.Wait(); ask.cmd.ProcessState.Success() {
		t.Error("an interrupted request exited 0")
	}
}
