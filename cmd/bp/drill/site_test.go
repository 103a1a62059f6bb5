//go:build linux

package drill

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// formPage tells the server of each action before the action ends.
const formPage = `<title>Form</title><link rel="icon" href="data:,">
<form onsubmit="tell('submit'); return false"><input id="note" aria-label="Note"></form>
<button id="go" onclick="tell('click')">Go</button>
<script>
function tell(kind) {
  const request = new XMLHttpRequest();
  request.open("POST", "/deed" + location.search + "&kind=" + kind + "&note=" + note.value, false);
  request.send();
}
</script>`

// deed is an action as the server saw it.
type deed struct {
	kind    string
	browser string // the user agent
	login   string
	owner   string // the agent that loaded the page
}

// site is the witness of the drills: it shares no code with bp.
type site struct {
	url   string
	mu    sync.Mutex
	deeds map[string][]deed // by the note that was typed
}

func newSite(t *testing.T) *site {
	s := &site{deeds: map[string][]deed{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "lasting", Value: r.FormValue("as"), MaxAge: 86400})
		http.SetCookie(w, &http.Cookie{Name: "session", Value: r.FormValue("as")})
		fmt.Fprint(w, "<title>Signed in</title>")
	})
	mux.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<title>Home</title><p>Welcome, %s.", loginOf(r))
	})
	mux.HandleFunc("/form", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, formPage) })
	mux.HandleFunc("POST /deed", func(_ http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		note := r.FormValue("note")
		s.deeds[note] = append(s.deeds[note], deed{r.FormValue("kind"), r.UserAgent(), loginOf(r), r.FormValue("owner")})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.url = server.URL
	return s
}

// loginOf needs both cookies, since browsers lose the two kinds in different ways.
func loginOf(r *http.Request) string {
	lasting, session := r.CookiesNamed("lasting"), r.CookiesNamed("session")
	if len(lasting) != 1 || len(session) != 1 || lasting[0].Value != session[0].Value {
		return fmt.Sprintf("stranger with cookies %q", r.Header.Get("Cookie"))
	}
	return lasting[0].Value
}

func (s *site) form(owner string) string { return s.url + "/form?owner=" + owner }

func (s *site) deedsOf(note string) []deed {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.deeds[note])
}
