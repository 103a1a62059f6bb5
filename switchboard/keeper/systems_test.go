//go:build unix

package keeper_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/devtools/relay"
)

// On macOS and Windows a browser's successor does not inherit its log. Here the wrapper takes it away.
func TestABrowserThatRelaunchesInSilenceComesBack(t *testing.T) {
	t.Parallel()
	user, site := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "binary": "./silent"}}}`).With("DISPLAY="+browsertest.Display(t)), newSite(t)
	user.Script("silent", `[ "$1" = --version ] || exec 2>/dev/null; exec chromium "$@"`)
	user.Run("switch", "work")
	browsertest.Open(t, port(user), site+"/login?user=ada")
	_, keeper := processes(t, user)
	dialRaw(t, port(user), "/cdp").send(`{"id":1,"method":"Target.createTarget","params":{"url":"chrome://restart"}}`)
	awaitEnd(t, "the first keeper", keeper)
	wantSignedIn(t, port(user), site, "ada")
}

// Browserless answers /json/new with a tab that it has not opened, and lists none of a connection's tabs.
func TestAServiceThatOnlyPretendsToOpenTabs(t *testing.T) {
	t.Parallel()
	address, _, dialed := countingService(t, browsertest.Start(t, browsertest.Options{}).Endpoint)
	sockets, err := url.Parse(strings.Replace(address, "ws", "http", 1))
	bptest.Check(t, err)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case relay.IsUpgrade(r):
			httputil.NewSingleHostReverseProxy(sockets).ServeHTTP(w, r)
		case r.URL.Path == "/json/version":
			fmt.Fprintf(w, `{"Browser": "Chrome/140.0.0.0", "webSocketDebuggerUrl": "ws://%s"}`, r.Host)
		case r.URL.Path == "/json/new":
			fmt.Fprintf(w, `{"id": "PRETENDED", "type": "page", "url": "about:blank", "webSocketDebuggerUrl": "ws://%s/devtools/page/PRETENDED"}`, r.Host)
		default:
			fmt.Fprint(w, "[]")
		}
	}))
	t.Cleanup(service.Close)
	user, site := bptest.New(t, fmt.Sprintf(`{"profiles": {"hosted": {"url": %q}}}`, service.URL)), newSite(t)
	user.Run("switch", "hosted")
	user.Run("open", site)
	user.Run("fill", "input", "typed")
	bptest.WantText(t, user.Run("snapshot"), "typed")
	bptest.WantText(t, user.Run("tabs"), "the site")
	if dialed.Load() != 1 {
		t.Errorf("%d connections were made, and each would be a browser of its own", dialed.Load())
	}
}
