package serve_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/switchboard/servercontrol"
)

func hosted(t *testing.T, address string) *bptest.User {
	return bptest.New(t, fmt.Sprintf(`{"profiles": {"grid": {"url": %q}}}`, address))
}

func TestR6_KeepsTLSAndTokenAndIgnoresTheAdvertisedAddress(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only there does Go read SSL_CERT_FILE")
	}
	decoy, grid := newService(t, (*httptest.Server).Start), newService(t, (*httptest.Server).StartTLS)
	grid.advertise = strings.Replace(decoy.host(), "127.0.0.1", "0.0.0.0", 1)
	user := hosted(t, "https://me:"+secret+"@"+grid.host()+"/team?token="+secret)
	roots := filepath.Join(user.Dir, "roots.pem")
	bptest.Check(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: grid.Certificate().Raw}), 0o600))
	user = user.With("SSL_CERT_FILE=" + roots)

	address := user.Run("cdp-url", "-p", "grid")
	wantReply(t, dial(t, user.Run("cdp-url", "--ws", "-p", "grid")), "Target.getTargets")
	wantReply(t, dial(t, address+"/devtools/page/TAB"), "Target.getTargets")
	bptest.WantText(t, grid.requests.String(), "/team/devtools/browser/id?token="+secret+" password="+secret, "/team/devtools/page/TAB?token="+secret)
	if seen := decoy.requests.String(); seen != "" {
		t.Errorf("the decoy saw %s", seen)
	}
	wantNoSecret(t, user, address, user.Run("env", "-p", "grid"), user.Run("exec", "-p", "grid", "env"),
		wantGet(t, address+"/json/version", http.StatusOK), wantGet(t, address+"/json/list", http.StatusOK), wantGet(t, address+"/json/odd", http.StatusNotFound))
	wantGet(t, address+"/json/../../other-team/json/version", http.StatusNotFound, "serves /json/")
}

func TestR7_FailuresNameHostAndCauseButNoSecret(t *testing.T) {
	t.Parallel()
	plain, untrusted := newService(t, (*httptest.Server).Start), newService(t, (*httptest.Server).StartTLS)
	user := bptest.New(t, "{}")
	closed := user.Expand("127.0.0.1:$PORT_CLOSED")
	cases := []struct{ scheme, host, path, cause string }{
		{"http", closed, "", "refused"},
		{"ws", closed, "", "refused"},
		{"http", plain.host(), "/denied", "401"},
		{"https", untrusted.host(), "", "certificate"},
		{"wss", untrusted.host(), "", "certificate"},
		{"http", plain.host(), "/no-upgrade", "WebSocket upgrade"},
		{"ftp", plain.host(), "", `"ftp" is not supported`},
	}
	var profiles, said []string
	for i, c := range cases {
		profiles = append(profiles, fmt.Sprintf(`"p%d": {"url": "%s://me:%s@%s%s?token=%[3]s"}`, i, c.scheme, secret, c.host, c.path))
	}
	user.WriteConfig(`{"profiles": {` + strings.Join(profiles, ",") + `}}`)
	log := serve(t, user)
	root := user.Run("cdp-url", "--follow")
	for i, c := range cases {
		name := fmt.Sprint("p", i)
		status, body := get(root+"/p/"+name+"/cdp", "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==")
		if bptest.WantText(t, body, c.host, c.cause); status != http.StatusServiceUnavailable {
			t.Errorf("%s: status %d", name, status)
		}
		said = append(said, body)
		for _, command := range [][]string{{"switch", name}, {"cdp-url", "-p", name}, {"env", "-p", name}, {"version", "-p", name}, {"status", name}} {
			said = append(said, fmt.Sprint(user.Try(command...)))
		}
	}
	bptest.WantText(t, plain.requests.String(), "token="+secret+" password="+secret)
	wantNoSecret(t, user, append(said, log(), user.Run("list", "--json"))...)
}

func TestR12_MessagesPassUnchanged(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	grid.greeting = `{ "method":"Future.event", "params":{"kind":"unheard-of","n":1.50},"extra":[]}`
	user := hosted(t, grid.URL)
	log := serve(t, user)
	socket := dial(t, user.Run("cdp-url", "--follow", "--ws", "-p", "grid"))
	if got, err := read(socket); got != grid.greeting {
		t.Errorf("got %q, %v", got, err)
	}
	for kind, message := range map[int]string{websocket.TextMessage: `{"id":1, "x":"\ud800 é"}`, websocket.BinaryMessage: "\x00\xff not JSON"} {
		bptest.Check(t, socket.WriteMessage(kind, []byte(message)))
		if gotKind, got, err := socket.ReadMessage(); gotKind != kind || string(got) != message {
			t.Errorf("sent %q, got %q, %v", message, got, err)
		}
	}
	if lines := strings.Count(log(), "\n"); lines != 1 {
		t.Errorf("the switchboard complained:\n%s", log())
	}
}

func TestR2_SocketURLIsDialledOnlyForAClient(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := hosted(t, "ws://"+grid.host()+"/?token="+secret)
	user.Run("switch", "grid")
	root := user.Run("cdp-url", "--follow")
	wantNoSecret(t, user, user.Run("cdp-url"), user.Run("env"), user.Run("list"), wantGet(t, root+"/json/version", http.StatusOK, "/cdp"))
	wantGet(t, root+"/json/list", http.StatusServiceUnavailable, "WebSocket address")
	if seen := grid.requests.String(); seen != "" {
		t.Fatalf("the service was contacted: %s", seen)
	}
	wantReply(t, dial(t, root+"/cdp"), "Target.getTargets")
	if grid.sockets.Load() != 1 {
		t.Errorf("one client made %d connections", grid.sockets.Load())
	}
}

func TestR13_WebPagesAreRefused(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := hosted(t, grid.URL+"/team")
	user.Run("switch", "grid")
	root, door := user.Run("cdp-url", "--follow"), user.Run("cdp-url")
	before := grid.requests.String()
	upgrade := []string{"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Version", "13"}
	token := []string{"Authorization", "Bearer " + server(t, user).Token}
	for _, header := range [][]string{
		{"Host", "site.test"}, {"Host", "127.0.0.1.site.test"}, {"Origin", "https://site.test"}, {"Host", "site.test", "Origin", "http://site.test"},
		{"Origin", "null"}, {"Origin", root}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Site", "none"},
	} {
		for _, prefix := range []string{root, root + "/p/grid", door} {
			for _, path := range []string{"/", "/json", "/json/version", "/json/new", "/json/close/TAB", "/cdp", "/devtools/page/TAB", "/devtools/browser/id", "/bp/stop"} {
				for _, more := range [][]string{nil, upgrade, token} {
					if status, body := get(prefix+path, append(more, header...)...); status != http.StatusForbidden {
						t.Errorf("%s with %v: %d %s", prefix+path, header, status, body)
					}
				}
			}
		}
	}
	if status, _ := request(http.MethodPost, root+"/bp/stop"); status != http.StatusForbidden {
		t.Errorf("a control request with no token got %d", status)
	}
	if after := grid.requests.String(); after != before {
		t.Errorf("the browser was reached:\n%s", after)
	}
	if status, body := get(root+"/json/list", "Host", "localhost:1234"); status != http.StatusOK {
		t.Errorf("a local client got %d: %s", status, body)
	}
}

func TestVariablesAreTheCallersAndNeverChangeUnderAClient(t *testing.T) {
	t.Parallel()
	grid := newService(t, (*httptest.Server).Start)
	user := hosted(t, grid.URL+"/?token=${GRID_TOKEN}")
	first, second := user.With("GRID_TOKEN="+secret), user.With("GRID_TOKEN=second")
	root := user.With("GRID_TOKEN=stale").Run("cdp-url", "--follow")
	first.Run("switch", "grid")
	wantGet(t, root+"/json/list", http.StatusOK)
	for _, command := range [][]string{{"switch", "grid"}, {"cdp-url"}, {"cdp-url", "--follow"}, {"exec", "true"}} {
		second.Expect(1, "another value of ${GRID_TOKEN}", command...)
	}

	killServer(t, user)
	second.Run("list")
	wantGet(t, root+"/json/list", http.StatusOK)
	killKeeper(t, user, "grid")
	wantGet(t, root+"/json/list", http.StatusServiceUnavailable, "bp start grid")
	first.Run("cdp-url")
	wantGet(t, root+"/json/list", http.StatusOK)
	for line := range strings.Lines(grid.requests.String()) {
		if strings.Contains(line, "stale") || strings.Contains(line, "/json/list") && !strings.Contains(line, secret) {
			t.Errorf("a client's request went out as %s", line)
		}
	}
	wantNoSecret(t, user)

	second.Run("stop", "grid")
	wantGet(t, second.Run("cdp-url")+"/json/list", http.StatusOK)
	bptest.WantText(t, grid.requests.String(), "/json/list?token=second")
}

func TestEditedAddressClosesConnectionsToTheOldOne(t *testing.T) {
	t.Parallel()
	old, current := newService(t, (*httptest.Server).Start), newService(t, (*httptest.Server).Start)
	user := hosted(t, old.URL)
	user.Run("switch", "grid")
	root := user.Run("cdp-url", "--follow")
	socket, token := dial(t, root+"/cdp"), "Bearer "+server(t, user).Token
	for text, refusal := range map[string]string{"{ half an edit": "config.jsonc", "": `no profile "grid"`} { // an editor empties the file first
		bptest.Check(t, os.WriteFile(user.Paths.File, []byte(text), 0o600))
		wantGet(t, root+"/json/version", http.StatusServiceUnavailable, refusal)
		if status, body := request(http.MethodPost, root+servercontrol.SwitchedPath, "Authorization", token); status != http.StatusOK {
			t.Fatalf("having it look over its connections: %d %s", status, body)
		}
		wantReply(t, socket, "Target.getTargets")
	}

	user.WriteConfig(fmt.Sprintf(`{"profiles": {"grid": {"url": %q}, "loop": {"url": %q}}}`, current.URL, root+"/p/loop"))
	user.Run("switch", "grid")
	if _, err := call(socket, "Target.getTargets", nil); err == nil {
		t.Error("the old browser still answers")
	}
	wantGet(t, root+"/p/loop/json/version", http.StatusServiceUnavailable, "the switchboard itself")
}
