package devtools_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"bp/devtools/browsertest"
)

// The flush is a side effect that Chromium never promised, so this also shows that a cookie is lost without it.
func TestFlushedCookiesSurviveSIGKILL(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }))
	defer site.Close()
	browser := browsertest.Start(t, browsertest.Options{})
	tab := browsertest.Open(t, browser.Endpoint, site.URL)
	browsertest.Eval[any](t, browser.Endpoint, tab, `document.cookie = "flushed=1; max-age=3600"; document.cookie`)
	if err := browser.FlushCookies(t.Context()); err != nil {
		t.Fatal(err)
	}
	browsertest.Eval[any](t, browser.Endpoint, tab, `document.cookie = "unflushed=1; max-age=3600"; document.cookie`)
	browser.Kill()

	browser = browsertest.Start(t, browsertest.Options{DataDir: browser.DataDir})
	if got := browsertest.Eval[string](t, browser.Endpoint, browsertest.Open(t, browser.Endpoint, site.URL), "document.cookie"); got != "flushed=1" {
		t.Errorf("after the kill, the cookies are %q", got)
	}
}
