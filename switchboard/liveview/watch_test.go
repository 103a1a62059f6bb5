package liveview_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

// agentClicks clicks as a CDP client does, and answers no chooser that opens.
func (s session) agentClicks(selector string) {
	s.t.Helper()
	at := liveviewtest.Middle(s.t, s.remote.Endpoint, s.tab, selector)
	agent, err := s.remote.DialTarget(s.t.Context(), s.tab)
	must(s.t, err)
	s.t.Cleanup(agent.Close)
	must(s.t, agent.Call(s.t.Context(), "Page.enable", nil, nil))
	must(s.t, agent.Call(s.t.Context(), "Page.setInterceptFileChooserDialog", map[string]any{"enabled": true}, nil))
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		must(s.t, agent.Call(s.t.Context(), "Input.dispatchMouseEvent", map[string]any{"type": step, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil))
	}
}

func (r rig) watching(t *testing.T) {
	tab := r.agentsTab(t, r.site+"/tools.html")
	const facts = `String([innerWidth, innerHeight, navigator.credentials.get, navigator.clipboard.writeText])`
	before := browsertest.Eval[string](t, r.remote.Endpoint, tab, facts)
	width := browsertest.Eval[string](t, r.remote.Endpoint, tab, `String(innerWidth)`)
	s, _ := r.watch(t, tab)
	s.Sees("#screen", "")
	s.expect(facts, before)

	s.WaitFor(`!new MutationObserver(() => (window.prompted ||= !shade.hidden || !list.hidden)).observe(document.body, {subtree: true, attributes: true})`)
	browsertest.Eval[any](t, r.remote.Endpoint, tab, `boxes.innerHTML = "<select id=pick><option>a<option>b</select>"`)
	s.clickOn("#note") // the person helps for a moment, and the agent goes on at once
	s.expect("document.activeElement.id", "note")
	s.agentClicks("#attach")
	s.agentClicks("#pick")
	s.expect(`pick.matches(":open")`, "true")
	browsertest.Eval[any](t, r.remote.Endpoint, tab, `history.pushState(null, "", "?later")`)
	s.Sees("#address", "?later")
	s.WaitFor(`!window.prompted`)

	s.Click("#fit")
	s.expect("innerWidth", liveviewtest.Eval[string](s.Person, `String(innerWidth)`))
	s.Click("#fit")
	s.expect("innerWidth", width)
}

func (r rig) following(t *testing.T) {
	first := r.agentsTab(t, r.site+"/form.html")
	s, followed := r.watch(t, first)
	s.Sees("#address", "/form.html")
	s.Sees("#screen", "")

	s.agentClicks("#provider")
	s.Sees("#tabs", "Provider")
	s.Sees("#address", "/form.html") // the agent is not in its pop-up
	tabs, err := r.remote.Tabs(t.Context())
	must(t, err)
	r.closeAfter(t, tabs[slices.IndexFunc(tabs, func(tab devtools.Target) bool { return tab.Title == "Provider" })].ID)

	second := r.agentsTab(t, r.site+"/tools.html?access_token=hunter2")
	browsertest.Eval[any](t, r.remote.Endpoint, second, `document.title = "<img src=x> & more"`)
	followed.Store(second)
	s.Sees("#address", "/tools.html?access_token=***")
	s.Sees(`.tab[aria-current="true"] span`, "<img src=x> & more")
	s.Sees(`.tab[aria-current="true"] small`, "<i>agent</i>")
	s.Photograph("watch")

	s.Click(fmt.Sprintf(`[data-key="%s"]`, first))
	s.Sees("#address", "/form.html")
	s.clickOn("#user")
	s.Type("here")
	s.expect("user.value", "here")
	s.Click("#follow")
	s.Sees("#address", "/tools.html")
}

func (r rig) hiddenTab(t *testing.T) {
	tab := r.agentsTab(t, r.site+"/form.html")
	front := r.agentsTab(t, r.site+"/popup.html")
	s, _ := r.watch(t, tab)
	s.Sees("#address", "/form.html")
	s.clickOn("#user")
	s.Type("behind")
	s.expect("user.value", "behind")
	if tabs, err := r.remote.Tabs(t.Context()); err != nil || tabs[0].ID != front {
		t.Errorf("the view raised its tab: %v, %v", tabs, err)
	}
}

func (r rig) overview(t *testing.T) {
	var profiles []liveview.Profile
	var tabs []string
	for i := range 10 {
		followed := new(atomic.Value)
		if i == 0 || i == 9 {
			tabs = append(tabs, r.agentsTab(t, r.site+"/tools.html"))
			followed.Store(tabs[len(tabs)-1])
		} else {
			followed.Store(tabs[0])
		}
		profile := r.profile(followed)
		profile.Name, profile.Color = fmt.Sprint("p", i), fmt.Sprintf("#%02x8040", 25*i)
		profiles = append(profiles, profile)
	}
	all := liveview.Overview{Running: profiles, Log: []liveview.LogEntry{{Time: time.Now(), Profile: "p1", Client: "agent", Text: "click <b>Pay</b>"}}}
	view, err := liveview.WatchAll(t.Context(), func(context.Context) liveview.Overview { return all }, browsertest.FreePort(t))
	must(t, err)
	t.Cleanup(view.Close)
	person := liveviewtest.Visit(t, r.own.Endpoint, view.URL())
	person.Sees(".card:first-child canvas", "")
	person.Sees("#log", "click <b>Pay</b>")
	person.Sees(".card:last-child .tabs", "Tools")
	person.WaitFor(`getComputedStyle(document.querySelector(".card:last-child")).borderTopColor === "rgb(225, 128, 64)"`)
	person.Photograph("overview")

	browser, err := r.remote.DialBrowser(t.Context())
	must(t, err)
	defer browser.Close()
	attached := func(tab string) bool {
		var about struct{ TargetInfo struct{ Attached bool } }
		must(t, browser.Call(t.Context(), "Target.getTargetInfo", map[string]string{"targetId": tab}, &about))
		return about.TargetInfo.Attached
	}
	if !attached(tabs[0]) || attached(tabs[1]) {
		t.Errorf("attached to the tab on screen: %t, and to the one below it: %t", attached(tabs[0]), attached(tabs[1]))
	}
	liveviewtest.Eval[any](person, `cards.lastChild.scrollIntoView()`)
	person.Sees(".card:last-child canvas", "")

	person.Click(".card:last-child figure")
	person.Sees("#label", "p9")
	person.ClickRemote(r.remote.Endpoint, tabs[1], "#note")
	person.Type("x")
	liveviewtest.WaitFor(t, r.remote.Endpoint, tabs[1], `note.value === "x"`)
	if used := view.Used(); !slices.Equal(used, []string{"p9"}) {
		t.Errorf("the person used %v", used)
	}
	person.Click("#all")
	person.Sees("#log", "click")
}

func (r rig) restart(t *testing.T) {
	signIn := r.open(t, r.site+"/form.html")
	asked := r.handOver(t, liveview.Task{Tab: r.agentsTab(t, r.site+"/plain.html"), Message: "Help"})
	s, followed := r.watch(t, r.agentsTab(t, r.site+"/plain.html"))
	s.Sees("#screen", "")
	r.remote.Kill()
	s.Sees("#message", "The browser is not running")
	session{t: t, view: asked}.waitForEnd()
	if asked.Ending().Err() == nil {
		t.Errorf("a request whose tab is gone ended as %q", asked.Ending())
	}

	browsertest.Start(t, browsertest.Options{Port: r.remote.Port})
	followed.Store(browsertest.Open(t, r.remote.Endpoint, r.site+"/tools.html"))
	s.Sees("#address", "/tools.html")
	s.Sees("#screen", "")
	browsertest.Eventually(t, "a new tab for the sign-in", func() bool { return signIn.view.TaskTab() != signIn.tab })
	signIn.tab = signIn.view.TaskTab()
	signIn.clickOn("#user")
	signIn.Type("again")
	signIn.expect("user.value", "again")
}
