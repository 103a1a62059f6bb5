package mcp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnAgentSeesWhatAPageDid(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api" {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "hunter2"})
			http.Error(w, "no database", http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, `<!doctype html><meta name=viewport content="width=device-width"><script>missing()</script>`)
	}))
	defer site.Close()
	u := newUser(t)
	a := u.goAgent(t, nil, "--profile", "work")
	const callAPI = `fetch("/api").then(r => r.text())`
	a.does("navigate", args{"url": site.URL}, "missing is not defined")
	a.does("console", args{"errors": true}, "missing is not defined")
	id := a.find(a.does("evaluate", args{"script": callAPI}, "request failed", "HTTP 500"), `\(id (\d+)\)`)
	a.does("wait_for", args{"idle": true})
	a.does("network", args{"failed": true}, "/api")
	if shown := a.does("network", args{"id": id}, "no database", "sid=***"); strings.Contains(shown, "hunter2") {
		t.Errorf("a cookie is shown:\n%s", shown)
	}
	a.fails("batch", args{"commands": []string{"network " + id + " --reveal"}}, "not offered to agents")
	a.fails("batch", args{"commands": []string{"cookies"}}, "not offered to agents")

	a.does("emulate", args{"mock": "/api", "body": "made up"})
	a.does("evaluate", args{"script": callAPI}, "made up")
	a.does("emulate", args{"mock": "/api", "clear": true})
	a.does("evaluate", args{"script": callAPI}, "no database")
	a.does("emulate", args{"device": "Pixel 8"}, "412x915")
	a.does("screenshot", args{"full_page": true})
	a.does("evaluate", args{"script": "innerWidth"}, "412")
	a.does("emulate", args{"grant": []string{"geolocation"}}, "granted geolocation")
	a.does("evaluate", args{"script": `(await navigator.permissions.query({name: "geolocation"})).state`}, "granted")
}
