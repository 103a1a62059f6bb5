package signintest

import (
	"fmt"
	"strings"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview/liveviewtest"
)

// SignIn signs a browser in to both hosts by script, and leaves no tab open.
func (s *Site) SignIn(t testing.TB, browser *devtools.Endpoint) {
	t.Helper()
	tab := browsertest.Open(t, browser, s.Provider+"/login")
	browsertest.Eval[any](t, browser, tab, fmt.Sprintf(`password.value = %q; document.forms[0].submit()`, Password))
	liveviewtest.WaitFor(t, browser, tab, `document.title === "Home"`)
	if err := browser.CloseTabs(t.Context(), tab); err != nil {
		t.Fatal(err)
	}
}

// ExpectLogin fails the test unless both hosts find their cookie and their stored values, or both find none.
func (s *Site) ExpectLogin(t testing.TB, browser *devtools.Endpoint, want bool) {
	t.Helper()
	for _, origin := range []string{s.App, s.Provider} {
		tab := browsertest.Open(t, browser, origin+"/whoami")
		if got := browsertest.Eval[string](t, browser, tab, "document.title"); got != fmt.Sprintf("cookie %t, storage %[1]t", want) {
			t.Errorf("%s finds %s; want both %t", origin, got, want)
		}
		if got := browsertest.Eval[bool](t, browser, tab, "inDatabase()"); got != want {
			t.Errorf("%s finds its record in IndexedDB: %t, want %t", origin, got, want)
		}
		if err := browser.CloseTabs(t.Context(), tab); err != nil {
			t.Fatal(err)
		}
	}
}

// TabAt waits for a tab whose address starts with prefix, and returns its id.
func TabAt(t testing.TB, browser *devtools.Endpoint, prefix string) (id string) {
	t.Helper()
	browsertest.Eventually(t, "a tab at "+prefix, func() bool {
		tabs, _ := browser.Tabs(t.Context())
		for _, tab := range tabs {
			if strings.HasPrefix(tab.URL, prefix) {
				id = tab.ID
			}
		}
		return id != ""
	})
	return id
}
