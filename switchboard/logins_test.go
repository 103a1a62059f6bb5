package switchboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard/boardtest"
)

// loginSite keeps a value in each place where a real site keeps a login.
type loginSite struct{ *httptest.Server }

const loginPage = `<script>
const store = (mode) => new Promise((resolve) => {
  const opening = indexedDB.open("login");
  opening.onupgradeneeded = () => opening.result.createObjectStore("s");
  opening.onsuccess = () => resolve(opening.result.transaction("s", mode).objectStore("s"));
});
async function signIn(user) {
  await fetch("/login?user=" + user);
  localStorage.user = user;
  const s = await store("readwrite");
  s.put(user, "user");
  await new Promise((resolve) => (s.transaction.oncomplete = resolve));
}
async function who() {
  const read = (await store("readonly")).get("user");
  await new Promise((resolve) => (read.onsuccess = resolve));
  return [await (await fetch("/who")).text(), localStorage.user ?? "-", read.result ?? "-"].join(" ");
}
</script>`

func newLoginSite(t *testing.T) loginSite {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "lasting", Value: r.FormValue("user"), MaxAge: 86400, HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: "session", Value: r.FormValue("user"), HttpOnly: true})
		case "/who":
			values := []string{"-", "-"}
			for i, name := range []string{"lasting", "session"} {
				if cookie, err := r.Cookie(name); err == nil {
					values[i] = cookie.Value
				}
			}
			fmt.Fprint(w, strings.Join(values, " "))
		default:
			fmt.Fprint(w, loginPage)
		}
	}))
	t.Cleanup(site.Close)
	return loginSite{site}
}

// visit checks whom all four places name, "-" for nobody, and then signs in as next, if given.
func (s loginSite) visit(t *testing.T, browser *devtools.Endpoint, want, next string) (tabID string) {
	t.Helper()
	tab := browsertest.Open(t, browser, s.URL)
	if got := browsertest.Eval[string](t, browser, tab, "who()"); got != strings.Repeat(want+" ", 3)+want {
		t.Fatalf("lasting cookie, session cookie, localStorage and IndexedDB are %q, want all %q", got, want)
	}
	if next != "" {
		browsertest.Eval[any](t, browser, tab, "signIn('"+next+"')")
	}
	return tab
}

func tabURLs(t *testing.T, browser *devtools.Endpoint) string {
	t.Helper()
	tabs, err := browser.Tabs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var urls []string
	for _, tab := range tabs {
		urls = append(urls, tab.URL)
	}
	return strings.Join(urls, " ")
}

func TestL1_LoginsLastHeadless(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), boardtest.New(t, `{"profiles": {"work": {"port": $PORT}, "other": {"port": $PORT2}}}`)
	last := "-"
	for round := range 21 {
		browser := home.Start("work")
		if urls := tabURLs(t, browser.Endpoint); urls != devtools.BlankPage {
			t.Fatalf("old tabs came back: %s", urls)
		}
		next := fmt.Sprint("user", round)
		site.visit(t, browser.Endpoint, last, next)
		if round == 0 {
			site.visit(t, home.Start("other").Endpoint, "-", "")
			home.Stop("other")
		}
		home.Stop("work")
		if browser.Instance.Process.Alive() || process.Find(func(line string) bool { return strings.Contains(line, "--user-data-dir="+browser.Instance.DataDir) }) != 0 {
			t.Fatal("stop returned before the browser's processes had gone")
		}
		last = next
	}
}

func TestL2_AFolderMadeByHandKeepsItsLogin(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "by-hand"}, "new": {"port": $PORT2}}}`)
	byHand := browsertest.Options{DataDir: filepath.Join(home.Dir, "by-hand")}
	stillSignedIn := func(browser *devtools.Endpoint) {
		t.Helper()
		// Started by hand, the browser drops session cookies, as it always does.
		if got := browsertest.Eval[string](t, browser, browsertest.Open(t, browser, site.URL), "who()"); !strings.HasPrefix(got, "ada ") || !strings.HasSuffix(got, " ada ada") {
			t.Fatalf("got %q", got)
		}
	}
	first := browsertest.Start(t, byHand)
	site.visit(t, first.Endpoint, "-", "ada")
	first.Stop()

	browser := home.Start("work")
	stillSignedIn(browser.Endpoint)
	if line := process.CommandLine(browser.Instance.Process.PID); strings.Contains(line, "keychain") || strings.Contains(line, "--password-store=") && !strings.Contains(line, "--password-store=basic") {
		t.Errorf("the password store was changed: %s", line)
	}
	home.Stop("work")
	stillSignedIn(browsertest.Start(t, byHand).Endpoint)

	home.Start("new")
	for _, path := range []string{"profiles", "profiles/new", "profiles/new/bp-folder.json", "state", "state/browsers/new/launch.json", "state/browsers/new/browser.log"} {
		if info, err := os.Stat(filepath.Join(home.Dir, path)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v, %v", path, info, err)
		}
	}
}

func TestAFolderStaysWithItsBrowser(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), boardtest.New(t, `{"profiles": {"shell": {"port": $PORT, "browser": "headless-shell"}}}`)
	site.visit(t, home.Start("shell").Endpoint, "-", "ada")
	home.Stop("shell")

	home.WriteConfig(`{"profiles": {"shell": {"port": $PORT, "browser": "chromium"}}}`)
	if _, err := home.Board().Start(t.Context(), home.Profile("shell"), 0); err == nil || !strings.Contains(err.Error(), "was made by headless-shell") {
		t.Fatalf("got %v", err)
	}
	home.WriteConfig(`{"profiles": {"shell": {"port": $PORT}}}`)
	site.visit(t, home.Start("shell").Endpoint, "ada", "")
}

func TestAHeadlessShellsSessionCookiesOutlastACrash(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), bptest.New(t, `{"profiles": {"shell": {"port": $PORT, "binary": "./any-name"}}}`)
	home.Script("any-name", `exec chromium-headless-shell "$@"`)
	run := func(script string) string {
		shell := home.Start("shell").Endpoint
		return browsertest.Eval[string](t, shell, browsertest.Open(t, shell, site.URL), script+`; document.cookie.split("; ").sort().join("|")`)
	}
	crash := func(flushed bool) {
		shell := home.Start("shell")
		if flushed {
			if err := shell.FlushCookies(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		browsertest.KillTree(shell.Instance.Process.PID)
		shell.Instance.Process.Wait(t.Context(), browsertest.Patience)
	}
	want := func(when, cookies string) {
		t.Helper()
		if got := run(""); got != cookies {
			t.Fatalf("%s: the cookies are %q, want %q", when, got, cookies)
		}
	}

	run(`for (const c of ["user=ada", "nameless", "odd=é \"x\"", "__Host-s=1; Secure; Path=/", "part=1; Secure; Partitioned; SameSite=None"]) document.cookie = c`)
	const others = `__Host-s=1|nameless|odd=é "x"|part=1`
	crash(true)
	want("after a flush", others+"|user=ada")

	run(`document.cookie = "user=bob"`)
	shell := home.Start("shell").Endpoint
	browsertest.Eval[string](t, shell, browsertest.Open(t, shell, site.URL+"/"+strings.Repeat("long", 300)+"/"), `document.cookie = "deep=1"; document.cookie`) // CDP refuses such a path
	home.Expect(0, "could not save all its session cookies", "stop", "shell")
	crash(false)
	want("after a restart", others+"|user=bob")

	run(`document.cookie = "user=; Max-Age=0"`)
	crash(true)
	want("after a sign-out", others)

	state := filepath.Join(home.Dir, "state.json")
	if err := os.WriteFile(state, []byte(`{"cookies": [{"name": "user", "value": "cy", "domain": "127.0.0.1", "expires": -1}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	home.Run("-p", "shell", "state", "load", "--yes", state)
	crash(false)
	want("after loading a state", "user=cy")
}
