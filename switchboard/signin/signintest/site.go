// Package signintest has loopback sites to sign in to, and a stand-in for Google.
package signintest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// Password is the one that the provider takes, and Secret is in every cookie and stored value of a login.
const (
	Password = `hunter2 & "more"!`
	Secret   = "s3cr3t-marker"
)

// Site is an app on 127.0.0.1 that signs people in through a provider on
// localhost. Each sets an HttpOnly cookie, a localStorage value and an IndexedDB record.
type Site struct {
	App, Provider string
	// Mux takes further pages, for both hosts.
	Mux *http.ServeMux
	// Down makes every page answer 503, and Revoked ends every login on the server's side.
	Down, Revoked atomic.Bool
}

const loginPage = `<title>Sign in</title><form method="post"><input id="password" name="password" type="password" autofocus><button>Sign in</button></form>`

// NewSite serves a site until the test ends. App/home says "Welcome, Ada" to a person who is signed in.
func NewSite(t testing.TB) *Site {
	s := &Site{Mux: http.NewServeMux()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if s.Down.Load() {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		s.Mux.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.App, s.Provider = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)

	admit := func(w http.ResponseWriter, name string, maxAge int, next string) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: Secret, Path: "/", HttpOnly: true, MaxAge: maxAge})
		fmt.Fprintf(w, `<script>localStorage.%s = %q; %s.then(() => location = %q)</script>`, name, Secret, withStore(`store.put({token: "`+Secret+`", at: new Date()}, "user")`), next)
	}
	s.Page("GET /login", loginPage)
	s.Mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") != Password {
			fmt.Fprint(w, loginPage)
			return
		}
		admit(w, "provider", 3600, s.App+"/callback")
	})
	s.Mux.HandleFunc("/callback", func(w http.ResponseWriter, _ *http.Request) { admit(w, "app", 0, "/home") })
	s.Mux.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		if s.has(r, "app") {
			fmt.Fprint(w, `<title>Home</title><h1>Welcome, Ada</h1>`)
		} else {
			http.Redirect(w, r, s.Provider+"/login?code="+Secret, http.StatusFound)
		}
	})
	s.Mux.HandleFunc("/whoami", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<script>document.title = "cookie %t, storage " + Object.values(localStorage).includes(%q)
			window.inDatabase = async () => (await indexedDB.databases()).length > 0 && (await %s)?.at instanceof Date</script>`,
			s.has(r, "app") || s.has(r, "provider"), Secret, withStore(`store.get("user")`))
	})
	return s
}

// withStore is a script that makes a request of the site's IndexedDB store, and awaits its result.
func withStore(request string) string {
	return `new Promise((resolve) => {
		const open = indexedDB.open("auth");
		open.onupgradeneeded = () => open.result.createObjectStore("users");
		open.onsuccess = () => {
			const store = open.result.transaction("users", "readwrite").objectStore("users"), request = ` + request + `;
			store.transaction.oncomplete = () => resolve(request.result);
		};
	})`
}

// Page adds a fixed page.
func (s *Site) Page(pattern, html string) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, html) })
}

func (s *Site) has(r *http.Request, name string) bool {
	cookie, err := r.Cookie(name)
	return err == nil && cookie.Value == Secret && !s.Revoked.Load()
}
