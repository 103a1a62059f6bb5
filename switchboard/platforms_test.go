package switchboard_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard/boardtest"
)

// On macOS and Windows the browser resets a startup preference that it did not sign, as the wrapper does here.
func TestSessionCookiesLastWithoutTheStartupPreference(t *testing.T) {
	t.Parallel()
	site, home := newLoginSite(t), boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./protected"}}}`)
	prefs := home.Dir + "/profiles/work/Default/Preferences"
	home.Script("protected", `[ "$1" = --version ] || sed -i 's/"restore_on_startup":1/"unsigned":1/' '`+prefs+`'; exec chromium "$@"`)
	site.visit(t, home.Start("work").Endpoint, "-", "ada")
	home.Stop("work")
	if text, err := os.ReadFile(prefs); err != nil || strings.Contains(string(text), `"restore_on_startup":1`) {
		t.Fatalf("the wrapper left the preference in: %v", err)
	}
	browser := home.Start("work")
	site.visit(t, browser.Endpoint, "ada", "")
	if line := process.CommandLine(browser.Instance.Process.PID); !strings.Contains(line, "BraveCleanupSessionCookiesOnSessionRestore") {
		t.Errorf("Brave would drop the session cookie: %s", line)
	}
}

func TestAnExtensionWithAPEMKeyAndAByteOrderMarkIsFound(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "extensions": ["ext"]}}}`)
	home.Script("ext/unused.js", "")
	const manifest = "\ufeff" + `{"manifest_version": 3, "name": "keyed", "version": "1",
		"key": "-----BEGIN PUBLIC KEY-----\nYW55IGJ5dGVzIHdpbGwgZG8=\n-----END PUBLIC KEY-----"}`
	if err := os.WriteFile(home.Dir+"/ext/manifest.json", []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := home.Board().Start(t.Context(), home.Profile("work"), 0); err != nil {
		t.Error(err)
	}
}

// Chromium plays Google Chrome here, behind a wrapper that drops --load-extension as Chrome does.
func TestChromeGetsItsExtensionsAndNoLocalModel(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT, "browser": "chrome", "binary": "./chrome", "extensions": ["ext"]}}}`)
	home.Script("chrome", `for flag; do shift; case $flag in --load-extension=*) ;; *) set -- "$@" "$flag";; esac; done; exec chromium "$@"`)
	home.Script("ext/unused.js", "")
	write := func(name, text string) {
		if err := os.WriteFile(home.Dir+"/ext/"+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("manifest.json", `{"manifest_version": 3, "name": "counter", "version": "1", "permissions": ["storage"],
		"content_scripts": [{"matches": ["http://*/*"], "js": ["count.js"]}]}`)
	write("count.js", `chrome.storage.local.get({visits: 0}).then(async ({visits}) => {
		await chrome.storage.local.set({visits: visits + 1});
		document.title = "visit " + (visits + 1);
	})`)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/html") }))
	defer site.Close()
	for _, want := range []string{"visit 1", "visit 2"} { // what it has stored outlasts a restart
		endpoint := home.Start("work").Endpoint
		if _, err := endpoint.OpenTab(t.Context(), site.URL); err != nil {
			t.Fatal(err)
		}
		browsertest.Eventually(t, want, func() bool {
			tabs, _ := endpoint.Tabs(t.Context())
			return slices.ContainsFunc(tabs, func(tab devtools.Target) bool { return tab.Title == want })
		})
		home.Stop("work")
	}
	if state, _ := os.ReadFile(home.Dir + "/profiles/work/Local State"); !strings.Contains(string(state), `"on_device_foundational_model_user_settings":false`) {
		t.Error("Chrome would download its model")
	}
	write("manifest.json", "{}")
	if _, err := home.Board().Start(t.Context(), home.Profile("work"), 0); err == nil || !strings.Contains(err.Error(), "did not load") {
		t.Errorf("with a bad manifest: %v", err)
	}
}
