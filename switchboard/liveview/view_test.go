package liveview_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

// rig is a remote browser, a site for it, and the browser of the person who looks on.
type rig struct {
	remote, own *browsertest.Browser
	site        string // on 127.0.0.1
	otherSite   string // the same pages on localhost
}

// session is one view of one tab.
type session struct {
	*liveviewtest.Person
	t      *testing.T
	remote *browsertest.Browser
	tab    string
	view   *liveview.Server
}

func TestView(t *testing.T) {
	pages := http.NewServeMux()
	pages.Handle("/", http.FileServer(http.Dir("testdata")))
	pages.HandleFunc("/basic", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "s3:cret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "<html><title>let in</title>")
	})
	pages.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	pages.HandleFunc("/report.csv", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, "report ", r.URL.RawQuery)
	})
	site := httptest.NewServer(pages)
	t.Cleanup(site.Close)
	r := rig{
		remote: browsertest.Start(t, browsertest.Options{Args: []string{"--window-size=900,700"}}),
		own:    browsertest.Start(t, browsertest.Options{Args: []string{"--window-size=860,680"}}), // smaller, so that clicks on a watched page need scaling
		site:   site.URL, otherSite: strings.Replace(site.URL, "127.0.0.1", "localhost", 1),
	}
	t.Run("S3 typing, editing keys and paste", r.typing)
	t.Run("composed text", r.composing)
	t.Run("wheel", r.wheel)
	t.Run("address bar, back and reload", r.toolbar)
	t.Run("keyboard alone", r.keyboardAlone)
	t.Run("phone", r.phone)
	t.Run("clipboard", r.clipboard)
	t.Run("attaching files", r.attaching)
	t.Run("clipboard and files in another site's frame", r.inFrame)
	t.Run("saving a download", r.downloading)
	t.Run("dialogs", r.dialogs)
	t.Run("a dialog during typing", r.dialogDuringTyping)
	t.Run("drop-down lists", r.lists)
	t.Run("suggestions and pickers", r.suggestions)
	t.Run("HTTP authentication", r.basicAuth)
	t.Run("S4 passkey", r.passkey)
	t.Run("pop-ups", r.popups)
	t.Run("a pop-up that is loading", r.loadingPopup)
	t.Run("watching changes nothing", r.watching)
	t.Run("follows the session", r.following)
	t.Run("a tab behind another", r.hiddenTab)
	t.Run("a dialog from before the view", r.earlierDialog)
	t.Run("stalls and reconnects, with its dialog still open", r.reconnects)
	t.Run("R13 foreign requests", r.foreignRequests)
	t.Run("a still page sends nothing and a slow link skips frames", r.frames)
	t.Run("Done tells the truth", r.done)
	t.Run("an agent's request", r.request)
	t.Run("all profiles", r.overview)
	t.Run("the browser restarts", r.restart)
}

// profile is the remote browser, with one session that works in the tab which followed names.
func (r rig) profile(followed *atomic.Value) liveview.Profile {
	sessions := func() liveview.Sessions {
		id, _ := followed.Load().(string)
		return liveview.Sessions{Followed: []string{"closed", id}, Owners: map[string]string{id: "<i>agent</i>"}}
	}
	return liveview.Profile{Name: "work", Color: "#d9480f", Sessions: sessions, Connect: func(context.Context) (*liveview.Browser, error) {
		return &liveview.Browser{Endpoint: r.remote.Endpoint, Local: true}, nil
	}}
}

func (r rig) handOver(t *testing.T, task liveview.Task) *liveview.Server {
	t.Helper()
	view, err := liveview.HandOver(t.Context(), r.profile(new(atomic.Value)), task, browsertest.FreePort(t))
	must(t, err)
	t.Cleanup(view.Close)
	return view
}

// watch opens a view that follows an agent in a tab.
func (r rig) watch(t *testing.T, tab string) (s session, followed *atomic.Value) {
	t.Helper()
	followed = new(atomic.Value)
	followed.Store(tab)
	view, err := liveview.Watch(t.Context(), r.profile(followed), "", browsertest.FreePort(t))
	must(t, err)
	t.Cleanup(view.Close)
	return session{Person: liveviewtest.Visit(t, r.own.Endpoint, view.URL()), t: t, remote: r.remote, tab: tab, view: view}, followed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// agentsTab opens a page in a front tab, until the test ends.
func (r rig) agentsTab(t *testing.T, address string) string {
	t.Helper()
	tab := browsertest.Open(t, r.remote.Endpoint, address)
	r.closeAfter(t, tab)
	return tab
}

func (r rig) closeAfter(t *testing.T, tab string) {
	t.Cleanup(func() { _ = r.remote.CloseTabs(context.WithoutCancel(t.Context()), tab) })
}

func (r rig) newTab(t *testing.T) string {
	t.Helper()
	tab, err := r.remote.OpenBackgroundTab(t.Context())
	must(t, err)
	r.closeAfter(t, tab)
	return tab
}

func (r rig) open(t *testing.T, address string) session {
	t.Helper()
	tab := r.newTab(t)
	view := r.handOver(t, liveview.Task{Tab: tab, URL: address})
	s := r.join(t, tab, view, view.URL())
	s.expect("[location.href, document.readyState]", address+",complete") // the first picture may be of the blank tab
	return s
}

func (r rig) join(t *testing.T, tab string, view *liveview.Server, link string) session {
	t.Helper()
	return session{Person: liveviewtest.Open(t, r.own.Endpoint, link), t: t, remote: r.remote, tab: tab, view: view}
}

func (s session) clickOn(selector string) {
	s.t.Helper()
	s.ClickRemote(s.remote.Endpoint, s.tab, selector)
}

// expect waits until a script in the remote tab gives the text.
func (s session) expect(script, want string) {
	s.t.Helper()
	liveviewtest.WaitFor(s.t, s.remote.Endpoint, s.tab, fmt.Sprintf("String(%s) === %q", script, want))
}

func (s session) waitForEnd() {
	s.t.Helper()
	select {
	case <-s.view.Done():
	case <-time.After(browsertest.Patience):
		s.t.Fatal("the view did not end")
	}
}

func (r rig) toolbar(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.Sees("#address", "/form.html")
	s.Sees("#label", "work")
	s.WaitFor(`back.disabled`) // not to the blank page that the tab began with
	s.Click("#address")
	s.Type(strings.TrimPrefix(r.site, "http://") + "/popup.html")
	s.Press("Enter", 0)
	s.expect("location.pathname", "/popup.html")
	s.Sees("#address", "/popup.html")
	s.Click("#back")
	s.expect("location.pathname", "/form.html")
	s.WaitFor(`back.disabled && !forward.disabled`)
	s.Click("#reload")
	s.expect(`performance.getEntriesByType("navigation")[0].type`, "reload")

	s.Click("#address")
	s.Type("file://" + t.TempDir())
	s.Press("Enter", 0)
	s.Sees("#toast", "only web addresses")
	s.expect("location.pathname", "/form.html")

	if err := r.remote.CloseTabs(t.Context(), s.tab); err != nil {
		t.Fatal(err)
	}
	s.Sees("#message", "The tab has closed")
	s.Click("#address")
	s.Type(r.site + "/plain.html")
	s.Press("Enter", 0)
	s.Sees("#screen", "")
	s.Sees("#address", "/plain.html")
	r.closeAfter(t, s.view.TaskTab())
}

func (r rig) popups(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#provider")
	s.Sees("#address", r.otherSite+"/popup.html")
	s.Sees("#tabs", "Pop-up: Provider")
	tabs, err := r.remote.Tabs(t.Context())
	popup := slices.IndexFunc(tabs, func(tab devtools.Target) bool { return tab.URL == r.otherSite+"/popup.html" })
	if popup < 0 {
		t.Fatalf("the pop-up is not among %v: %v", tabs, err)
	}
	s.ClickRemote(r.remote.Endpoint, tabs[popup].ID, "#code")
	s.Type("4711")
	s.Photograph("popup")
	s.Press("Enter", 0)
	s.expect("result.value", "4711")
	s.Sees("#address", "/form.html")
	s.clickOn("#user")
	s.Type("back")
	s.expect("user.value", "back")
}

func (r rig) loadingPopup(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	browsertest.Eval[any](t, r.remote.Endpoint, s.tab, `void (provider.onclick = () => (window.opened = window.open("/never")))`)
	s.clickOn("#provider")
	s.Sees(`.tab[aria-current="true"]`, "Pop-up")
	// The opener has a heading there, and a pop-up with no page yet has nothing.
	s.WaitFor(`(canvas => canvas.hidden || new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, 100).data).size < 4)(document.querySelector("#screen"))`)
	s.Click(".tab .close")
	s.expect("opened.closed", "true")
	s.Sees("#address", "/form.html")
}
