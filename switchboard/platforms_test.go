package switchboard_test

import (
	"os"
	"strings"
	"testing"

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
