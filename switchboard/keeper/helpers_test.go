//go:build unix

package keeper_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/segmentio/encoding/json"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/process"
	"bp/switchboard"
)

const oneProfile = `{"profiles": {"work": {"port": $PORT}}}`

// port is the profile's port, as any other tool reaches it.
func port(user *bptest.User) *devtools.Endpoint { return devtools.Local(user.Port("PORT")) }

// processes returns the browser and the keeper of the profile "work".
func processes(t testing.TB, user *bptest.User) (browser, keeper process.ID) {
	t.Helper()
	var status switchboard.Status
	browsertest.Eventually(t, "its status", func() bool { // a look gives a busy browser only two seconds
		status = bptest.JSON[switchboard.Status](user, "status", "work")
		return status.State == switchboard.Running
	})
	browser, _ = process.Identify(status.PID)
	keeper, alive := process.Identify(status.KeeperPID)
	if !alive {
		t.Fatalf("no keeper in %+v", status)
	}
	return browser, keeper
}

func awaitEnd(t testing.TB, what string, id process.ID) {
	t.Helper()
	if !id.Wait(t.Context(), browsertest.Patience) {
		t.Fatalf("%s is still running", what)
	}
}

// rawClient speaks CDP by hand, so that it can do so wrongly.
type rawClient struct {
	*websocket.Conn
	t testing.TB
}

func dialRaw(t testing.TB, browser *devtools.Endpoint, path string) rawClient {
	t.Helper()
	socket, err := browser.DialSocket(t.Context(), browser.SocketURL(path))
	bptest.Check(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return rawClient{socket, t}
}

func (c rawClient) send(format string, args ...any) {
	c.t.Helper()
	bptest.Check(c.t, c.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)))
}

// until reads up to the first message with some text in it.
func (c rawClient) until(text string) (string, error) {
	_ = c.SetReadDeadline(time.Now().Add(browsertest.Patience))
	for {
		if _, message, err := c.ReadMessage(); err != nil || strings.Contains(string(message), text) {
			return string(message), err
		}
	}
}

// ask sends a message and returns the next reply or error.
func (c rawClient) ask(format string, args ...any) string {
	c.t.Helper()
	c.send(format, args...)
	for {
		message, err := c.until("")
		bptest.Check(c.t, err)
		if !strings.HasPrefix(message, `{"method"`) {
			return message
		}
	}
}

func (c rawClient) attach(tab string) (session string) {
	c.t.Helper()
	var reply struct{ Result struct{ SessionID string } }
	bptest.Check(c.t, json.Unmarshal([]byte(c.ask(`{"id":1,"method":"Target.attachToTarget","params":{"targetId":%q,"flatten":true}}`, tab)), &reply))
	return reply.Result.SessionID
}

// newSite signs in whoever /login?user= names, with a lasting cookie and a session cookie. /who tells them back.
func newSite(t testing.TB) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "lasting", Value: r.FormValue("user"), MaxAge: 86400, HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: "session", Value: r.FormValue("user"), HttpOnly: true})
			fmt.Fprintf(w, `<!doctype html><script>localStorage.user = %q</script>`, r.FormValue("user"))
		case "/who":
			for _, name := range []string{"lasting", "session"} {
				if cookie, err := r.Cookie(name); err == nil {
					fmt.Fprint(w, cookie.Value, " ")
				}
			}
		default:
			fmt.Fprint(w, "<!doctype html><title>the site</title><input>")
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// wantSignedIn checks both cookies and localStorage.
func wantSignedIn(t testing.TB, browser *devtools.Endpoint, site, user string) {
	t.Helper()
	got := browsertest.Eval[string](t, browser, browsertest.Open(t, browser, site), `fetch("/who").then(r => r.text()).then(who => who + localStorage.user)`)
	if want := user + " " + user + " " + user; got != want {
		t.Errorf("the lasting cookie, session cookie and localStorage are %q, want %q", got, want)
	}
}
