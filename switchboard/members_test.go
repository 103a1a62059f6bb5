package switchboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/boardtest"
)

func TestLaunchMembersReachThePage(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<title>via proxy ", r.Host, "</title>") }))
	defer proxy.Close()
	selfSigned := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<title>secure</title><a download="report.txt" href="data:,hello">get</a>`)
	}))
	defer selfSigned.Close()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "profile_directory": "Profile 7", "extensions": ["ext"], "viewport": "1111x777", "user_agent": "Agent/1 (a b)",
		"proxy": "`+proxy.URL+`", "ignore_https_errors": true, "color_scheme": "dark", "download_dir": "got", "device_bound_sessions": false}}}`)
	home.Script("ext/mark.js", `document.documentElement.dataset.extension = "loaded"`)
	manifest := `{"manifest_version": 3, "name": "mark", "version": "1", "content_scripts": [{"matches": ["<all_urls>"], "js": ["mark.js"], "run_at": "document_start"}]}`
	if err := os.WriteFile(home.Dir+"/ext/manifest.json", []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	browser := home.Start("work")

	tab := browsertest.Open(t, browser.Endpoint, selfSigned.URL)
	hasViewport := func(tab string) { // a tab gets its size a moment after it opens
		t.Helper()
		browsertest.Eventually(t, "the viewport", func() bool {
			return browsertest.Eval[string](t, browser.Endpoint, tab, "[innerWidth, innerHeight].join()") == "1111,777"
		})
	}
	hasViewport(tab)
	got := browsertest.Eval[string](t, browser.Endpoint, tab, `document.links[0].click(), [document.title, navigator.userAgent,
		matchMedia("(prefers-color-scheme: dark)").matches, matchMedia("(hover: hover)").matches, document.documentElement.dataset.extension].join()`)
	if want := "secure,Agent/1 (a b),true,true,loaded"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	browsertest.Eventually(t, "the download", func() bool { data, _ := os.ReadFile(home.Dir + "/got/report.txt"); return string(data) == "hello" })
	if title := browsertest.Eval[string](t, browser.Endpoint, browsertest.Open(t, browser.Endpoint, "http://site.test/"), "document.title"); title != "via proxy site.test" {
		t.Errorf("got %q", title)
	}
	window, err := browser.OpenBackgroundTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	hasViewport(window)
	if _, err := os.Stat(home.Dir + "/profiles/work/Profile 7/History"); err != nil || !strings.Contains(process.CommandLine(browser.Instance.Process.PID), "DeviceBoundSessions") {
		t.Errorf("the profile directory or the sessions flag is missing: %v", err)
	}

	home.Stop("work")
	if err := os.WriteFile(home.Dir+"/ext/manifest.json", []byte(`{"name": "no version"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := home.Board().Start(t.Context(), home.Profile("work"), switchboard.AsConfigured); err == nil || !strings.Contains(err.Error(), "did not load") {
		t.Errorf("a broken extension gave %v", err)
	} else if strings.Contains(err.Error(), "still open") {
		t.Errorf("a tab that was changing its page did not close: %v", err)
	}
}

func TestAHeadlessBrowserKeepsItsTrueVersionAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./upgraded"}}}`)
	home.Script("upgraded", `[ "$1" = --version ] && [ ! -e $HOME_DIR/asked ] && touch $HOME_DIR/asked && echo Chromium 99.0.1.2 && exit; exec chromium "$@"`)
	info := home.Start("work").Info
	major, _, _ := strings.Cut(info.Browser, ".")
	if !strings.Contains(info.UserAgent, " "+major+".0.0.0 ") {
		t.Errorf("%s calls itself %s", info.Browser, info.UserAgent)
	}
}
