package liveview_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	site := httptest.NewServer(pages)
	t.Cleanup(site.Close)
	r := rig{
		remote: browsertest.Start(t, browsertest.Options{Args: []string{"--window-size=900,700"}}),
		own:    browsertest.Start(t, browsertest.Options{Args: []string{"--window-size=860,680"}}), // smaller, so that clicks need scaling
		site:   site.URL, otherSite: strings.Replace(site.URL, "127.0.0.1", "localhost", 1),
	}
	t.Run("S3 typing, editing keys and paste", r.typing)
	t.Run("composed text", r.composing)
	t.Run("wheel", r.wheel)
	t.Run("address bar, back and reload", r.toolbar)
	t.Run("dialogs", r.dialogs)
	t.Run("drop-down lists", r.lists)
	t.Run("HTTP authentication", r.basicAuth)
	t.Run("S4 passkey", r.passkey)
	t.Run("pop-ups", r.popups)
	t.Run("a tab behind another", r.hiddenTab)
	t.Run("a dialog from before the view", r.earlierDialog)
	t.Run("reconnects, with its dialog still open", r.reconnects)
	t.Run("R13 foreign requests", r.foreignRequests)
	t.Run("a still page sends nothing and a slow link skips frames", r.frames)
	t.Run("Done", r.done)
	t.Run("the browser goes away", r.browserLost)
}

func (r rig) serve(t *testing.T, opts liveview.Options) *liveview.Server {
	t.Helper()
	opts.Label, opts.Port = "work", browsertest.FreePort(t)
	view, err := liveview.Serve(t.Context(), r.remote.Endpoint, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(view.Close)
	return view
}

func (r rig) newTab(t *testing.T) string {
	t.Helper()
	tab, err := r.remote.OpenBackgroundTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

func (r rig) open(t *testing.T, address string) session {
	t.Helper()
	tab := r.newTab(t)
	view := r.serve(t, liveview.Options{Tab: tab, URL: address})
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

// photograph saves the view's page for a person to judge, if BP_SCREENSHOTS names a folder.
func (s session) photograph(name string) {
	s.t.Helper()
	if dir := os.Getenv("BP_SCREENSHOTS"); dir != "" {
		var shot struct{ Data []byte }
		s.Call("Page.captureScreenshot", nil, &shot)
		if err := os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o600); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (r rig) toolbar(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.Sees("#address", "/form.html")
	s.Sees("#label", "work")
	s.Click("#address")
	s.Type(strings.TrimPrefix(r.site, "http://") + "/popup.html")
	s.Press("Enter", 0)
	s.expect("location.pathname", "/popup.html")
	s.Sees("#address", "/popup.html")
	s.Click("#back")
	s.expect("location.pathname", "/form.html")
	s.WaitFor(`!document.querySelector("#forward").disabled`)
	s.Click("#reload")
	s.expect(`performance.getEntriesByType("navigation")[0].type`, "reload")

	s.Click("#address")
	s.Type("file://" + t.TempDir())
	s.Press("Enter", 0)
	s.Sees("#notice", "only web addresses")
	s.expect("location.pathname", "/form.html")

	if err := r.remote.CloseTabs(t.Context(), s.tab); err != nil {
		t.Fatal(err)
	}
	s.Sees("#message", "The tab has closed")
	s.Click("#address")
	s.Type(r.site + "/popup.html?again")
	s.Press("Enter", 0)
	s.Sees("#screen", "")
	s.Sees("#address", "/popup.html?again")
}

func (r rig) popups(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#provider")
	s.Sees("#address", r.otherSite+"/popup.html")
	s.Sees("#tabs", "Pop-up: localhost")
	tabs, err := r.remote.Tabs(t.Context())
	popup := slices.IndexFunc(tabs, func(tab devtools.Target) bool { return tab.URL == r.otherSite+"/popup.html" })
	if popup < 0 {
		t.Fatalf("the pop-up is not among %v: %v", tabs, err)
	}
	s.ClickRemote(r.remote.Endpoint, tabs[popup].ID, "#code")
	s.Type("4711")
	s.photograph("popup")
	s.Press("Enter", 0)
	s.expect("result.value", "4711")
	s.Sees("#address", "/form.html")
	s.clickOn("#user")
	s.Type("back")
	s.expect("user.value", "back")
}

func (r rig) hiddenTab(t *testing.T) {
	tab := browsertest.Open(t, r.remote.Endpoint, r.site+"/form.html")
	front := browsertest.Open(t, r.remote.Endpoint, r.site+"/popup.html")
	view := r.serve(t, liveview.Options{Tab: tab})
	s := r.join(t, tab, view, view.URL())
	s.Sees("#address", "/form.html")
	s.clickOn("#user")
	s.Type("behind")
	s.expect("user.value", "behind")
	if tabs, err := r.remote.Tabs(t.Context()); err != nil || tabs[0].ID != front {
		t.Errorf("the view raised its tab: %v, %v", tabs, err)
	}
}

func (r rig) done(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#user")
	s.photograph("view")
	s.Click("#done")
	s.waitForEnd()
	s.view.Close()
	if err := s.view.Err(); err != nil {
		t.Error(err)
	}
	s.Sees("#message", "Done")
	s.photograph("done")
	s.expect("location.pathname", "/form.html")
}

func (r rig) browserLost(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	r.remote.Kill()
	s.waitForEnd()
	if s.view.Err() == nil {
		t.Error("the view ended as if the person had pressed Done")
	}
	s.Sees("#message", "The browser has closed")
}
