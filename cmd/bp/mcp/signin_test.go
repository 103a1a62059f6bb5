package mcp_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/looker/lookertest"
	"bp/switchboard/signin/signintest"
)

func TestSignInIsHandedToThePerson(t *testing.T) {
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work", "SSH_CONNECTION=192.0.2.1 50000 192.0.2.7 22")
	a, home := u.typeScriptAgent(t, ""), args{"url": u.url("/home")}
	a.fails("health_check", nil, "give the url")
	a.fails("health_check", home, "signed out", "login_begin")
	a.fails("login_finish", nil, "no sign-in is under way")

	link := a.find(a.does("login_begin", home, "ssh -L"), `(http://\S+token=\w+)`)
	a.fails("login_begin", home, link, "still under way")
	a.fails("browser_stop", nil, "login_finish")
	a.fails("login_finish", args{"wait": 0.05}, "stays open")
	person := liveviewtest.Open(t, browsertest.Start(t, browsertest.Options{Args: u.google.Args}).Endpoint, link)
	tab := signintest.TabAt(t, u.browser(), u.site.Provider+"/login")
	person.ClickRemote(u.browser(), tab, "#password")
	person.Type(signintest.Password)
	person.Press("Enter", 0)
	liveviewtest.WaitFor(t, u.browser(), tab, `document.title === "Home"`)
	person.Click("#done")
	a.does("login_finish", args{"wait": 600, "url": home["url"]}, "cookies are on disk", "signed in at")
	a.does("navigate", home, "Welcome, Ada")

	if a.does("browser_status", nil, "Google: none"); u.google.Asked.Load() > 0 {
		t.Error("Google was asked about a browser that has none of its cookies")
	}
	a.does("navigate", args{"url": "accounts.google.com/signin"})
	a.does("browser_status", nil, "Google: signed in as ada@example.com")
	u.google.Answer(500, "")
	a.does("browser_status", nil, "Google: unknown")

	// The person signs in, and the client leaves without login_finish.
	a.does("login_begin", args{"url": u.url("/counter")})
	tab = signintest.TabAt(t, u.browser(), u.url("/counter"))
	liveviewtest.WaitFor(t, u.browser(), tab, `document.title === "Counter" && (document.cookie = "late=1; max-age=3600") && document.cookie`)
	bptest.Check(t, a.client.Process.Kill())
	browsertest.Eventually(t, "the server's end", func() bool { return !a.server.Alive() })
	browser := u.Start("work").Instance.Process
	browsertest.KillTree(browser.PID) // or a helper would save the cookie by itself
	browsertest.Eventually(t, "the browser's end", func() bool { return !browser.Alive() })
	b := u.goAgent(t, nil)
	b.does("navigate", args{"url": u.url("/counter")})
	b.does("evaluate", args{"script": "document.cookie"}, "late=1")
}

func TestSignInInAWindow(t *testing.T) {
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work", "DISPLAY="+browsertest.Display(t))
	a, home := u.goAgent(t, nil), args{"url": u.url("/home")}
	a.does("login_begin", home, "browser window")
	tab := signintest.TabAt(t, u.browser(), u.site.Provider+"/login")
	u.site.SignIn(t, u.browser())
	bptest.Check(t, u.browser().CloseTabs(t.Context(), tab))
	a.does("login_finish", args{"wait": 600}, "cookies are on disk")
	a.does("browser_status", nil, "running, headless")
	a.does("navigate", home, "Welcome, Ada")
	a.fails("browser_start", args{"headful": true}, "already running headless")
	a.does("browser_stop", nil)
	a.does("browser_start", args{"headful": true}, "with a window")
	a.does("navigate", home, "Welcome, Ada")
	a.does("screenshot", nil)
}

func TestLookerExportReportsProgress(t *testing.T) {
	u := newUser(t)
	u.User = u.With("BP_PROFILE=work")
	report := lookertest.NewServer(lookertest.Report{Name: "Year", Sources: []lookertest.Source{lookertest.Sales(500)}})
	defer report.Close()
	a := u.typeScriptAgent(t, "")
	file := a.find(a.does("looker_export", args{"report_url": report.URL, "page_size": 100}), `500 rows in (.*)`)
	written, _ := os.ReadFile(file)
	if rows, err := csv.NewReader(bytes.NewReader(written)).ReadAll(); len(rows) != 501 || filepath.Dir(file) != filepath.Join(u.work, "looker-Year-0b5e55ed") {
		t.Errorf("%s has %d rows (%v)", file, len(rows), err)
	}
	exporting := 0
	for i, now := range a.progress {
		if exporting += strings.Count(now.Message, "Exporting"); i > 0 && now.Progress <= a.progress[i-1].Progress {
			t.Errorf("progress did not rise: %v", a.progress)
		}
	}
	if exporting < 3 {
		t.Errorf("the progress was %v", a.progress)
	}
	report.SignOut()
	a.lacks(a.fails("looker_export", args{"report_url": report.URL}, "signed out", "login_begin"), "`bp")
}
