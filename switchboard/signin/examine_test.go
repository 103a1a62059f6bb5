package signin_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/signin"
	"bp/switchboard/signin/signintest"
)

func TestHealthAsksTheServer(t *testing.T) {
	t.Parallel()
	site := signintest.NewSite(t)
	home, _ := newHome(t, fmt.Sprintf(`"headers": {%q: {"X-Token": "1"}}`, site.Provider))
	site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onfetch = (event) => {
			if (event.request.url.endsWith("/cached")) event.respondWith(new Response("Welcome", {headers: {"Content-Type": "text/html"}}));
			else event.respondWith(fetch(event.request.url, {headers: {"X-Token": "1"}}));
		}`)
	})
	for _, path := range []string{"/cached", "/by-token"} {
		site.Mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Token") == "" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, "Welcome")
		})
	}
	browser := home.Start("work").Endpoint
	tab := browsertest.Open(t, browser, site.App+"/whoami")
	browsertest.Eval[bool](t, browser, tab, `navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(Boolean)`)

	var checks sync.WaitGroup
	for what, c := range map[string]struct {
		check signin.Check
		want  signin.Status
	}{
		"a worker that answers by itself": {signin.Check{URL: site.App + "/cached", Expect: "Welcome"}, signin.SignedOut},
		"a worker that adds the token":    {signin.Check{URL: site.App + "/by-token", Expect: "Welcome"}, signin.SignedIn},
		"a login by the profile's header": {signin.Check{URL: site.Provider + "/by-token"}, signin.SignedIn},
		"a public page with that header":  {signin.Check{URL: site.Provider + "/whoami"}, signin.Unknown},
	} {
		checks.Go(func() {
			if got := check(t, home, c.check); got.Status != c.want {
				t.Errorf("%s: got %s (%s), want %s", what, got.Status, got.Reason, c.want)
			}
		})
	}
	checks.Wait()
}
