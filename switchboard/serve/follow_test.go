package serve_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// pair is a user with two running browsers, a and b, and a switchboard.
type pair struct {
	*bptest.User
	root string
	tabs map[string]string
}

func newPair(t *testing.T) pair {
	p := pair{User: bptest.New(t, twoProfiles), tabs: map[string]string{}}
	for _, name := range []string{"a", "b"} {
		p.tabs[name] = label(t, p.Start(name).Endpoint, name)
	}
	p.root = p.Run("cdp-url", "--follow")
	return p
}

// TestTwoBrowsers runs every test that needs a pair, and leaves it as it was, on one pair.
func TestTwoBrowsers(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, pair)
	}{
		{"R9_PinnedStaysAndFollowerIsClosed", pinnedStays},
		{"DisconnectClosesFollowers", disconnectCloses},
		{"R6_AdvertisesTheClientsOwnWay", advertises},
		{"R11_LargeMessages", largeMessages},
		{"TwoHundredClients", func(t *testing.T, p pair) { clientsAtOnce(t, p, 200) }},
		{"R14_RealClientsFollow", func(t *testing.T, p pair) { realClientsFollow(t, p, browsertest.Patience) }},
		{"SwitchesUnderLoad", func(t *testing.T, p pair) { switchUnderLoad(t, p, 60) }},
		{"KillingClosesNoTab", killingClosesNoTab},
		{"R8_SocketOutlivesRestart", socketOutlivesRestart},
	} {
		p.Run("switch", "a")
		t.Run(test.name, func(t *testing.T) { test.run(t, p) })
	}
}

func pinnedStays(t *testing.T, p pair) {
	pinned, follower := dial(t, p.Run("cdp-url", "--follow", "--ws", "-p", "a")), dial(t, p.root+"/cdp")
	oldTab := dial(t, p.root+"/devtools/page/"+p.tabs["a"])
	if said := p.Expect(0, "", "switch", "a").Stderr; strings.Contains(said, "Closed") {
		t.Errorf("a switch to the active profile moved something: %s", said)
	}
	wantReply(t, follower, "in a")
	bptest.Check(t, oldTab.WriteJSON(map[string]any{"id": 1, "method": "Runtime.evaluate", "params": map[string]any{"expression": "new Promise(() => {})", "awaitPromise": true}}))

	p.Expect(0, "Closed 2 switchboard connections; a tool that connects again reaches b.", "switch", "b")
	for _, socket := range []*websocket.Conn{follower, oldTab} {
		if _, err := read(socket); !websocket.IsCloseError(err, websocket.CloseGoingAway) || !strings.Contains(err.Error(), "switched") {
			t.Errorf("want a close that names the switch, got %v", err)
		}
	}
	wantReply(t, pinned, "in a")
	wantReply(t, dial(t, p.root+"/cdp"), "in b")
	wantGet(t, p.root+"/p/a/json/list", http.StatusOK, "in a")
	if _, err := dialWith(websocket.Dialer{}, p.root+"/devtools/page/"+p.tabs["a"]); err == nil {
		t.Error("a tab of the old browser can still be reached at the root")
	}
	wantGet(t, p.root+"/p/c/json/version", http.StatusServiceUnavailable, `no profile "c"`)
}

func disconnectCloses(t *testing.T, p pair) {
	follower := dial(t, p.root+"/cdp")
	p.Run("disconnect")
	if reply, err := call(follower, "Target.getTargets", struct{}{}); err == nil {
		t.Errorf("the old browser still answers: %s", reply)
	}
	wantGet(t, p.root+"/json/version", http.StatusServiceUnavailable, "no profile is active", "bp switch")
}

func advertises(t *testing.T, p pair) {
	forwarded := forwardPort(t, strings.TrimPrefix(p.root, "http://"))
	for _, prefix := range []string{"", "/p/a"} {
		var version, opened struct{ ID, WebSocketDebuggerURL string }
		bptest.Check(t, json.Unmarshal([]byte(wantGet(t, "http://"+forwarded+prefix+"/json/version/", http.StatusOK)), &version))
		bptest.WantText(t, version.WebSocketDebuggerURL, "ws://"+forwarded+prefix+"/devtools/browser/")
		wantReply(t, dial(t, version.WebSocketDebuggerURL), "in a")

		_, body := request(http.MethodPut, "http://"+forwarded+prefix+"/json/new?data:,a%20b")
		bptest.Check(t, json.Unmarshal([]byte(body), &opened))
		list := wantGet(t, "http://"+forwarded+prefix+"/json", http.StatusOK, "ws://"+forwarded+prefix+"/devtools/page/"+opened.ID)
		if strings.Contains(list+body, p.Expand(":$PORT_A")) {
			t.Errorf("the browser's own port is advertised:\n%s%s", list, body)
		}
		dial(t, opened.WebSocketDebuggerURL)
		p.Run("close-tab", opened.ID)
	}
}

func largeMessages(t *testing.T, p pair) {
	const scriptBytes, resultBytes = 5 << 20, 30 << 20
	script := fmt.Sprintf(`"%s".repeat(%d)`, strings.Repeat("0123456789abcdef", scriptBytes/16), resultBytes/scriptBytes)
	message, _ := json.Marshal(map[string]any{"id": 1, "method": "Runtime.evaluate", "params": map[string]string{"expression": script}})
	for _, frameBytes := range []int{2 * scriptBytes, 60_000} { // the library cuts a message into frames of its buffer's size
		socket, err := dialWith(websocket.Dialer{WriteBufferSize: frameBytes}, p.root+"/devtools/page/"+p.tabs["a"])
		bptest.Check(t, err)
		bptest.Check(t, socket.WriteMessage(websocket.TextMessage, message))
		reply, err := read(socket)
		bptest.Check(t, err)
		if !strings.Contains(reply, `"`+strings.Repeat("0123456789abcdef", resultBytes/16)+`"`) {
			t.Errorf("frames of %d: the result is damaged: %.200s", frameBytes, reply)
		}
		reply, err = call(socket, "Runtime.evaluate", map[string]string{"expression": "6 * 7"})
		bptest.Check(t, err)
		bptest.WantText(t, reply, "42")
		_ = socket.Close()
	}

	// The header alone tells the browser's fate; it hangs up once its buffer is full.
	socket := dial(t, p.root+"/cdp")
	go func() {
		_, _ = socket.NetConn().Write([]byte{0x81, 0xff, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0})
		_, _ = socket.NetConn().Write(make([]byte, 7<<24))
	}()
	if _, err := read(socket); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) || !strings.Contains(err.Error(), "100 MB") {
		t.Errorf("want an error that names the limit, got %v", err)
	}
}

func clientsAtOnce(t *testing.T, p pair, count int) {
	sockets := make([]*websocket.Conn, count)
	var clients sync.WaitGroup
	for i := range sockets {
		clients.Go(func() {
			socket, err := dialWith(websocket.Dialer{}, p.root+"/devtools/page/"+p.tabs["a"])
			var reply string
			if sockets[i] = socket; err == nil {
				reply, err = call(socket, "Runtime.evaluate", map[string]string{"expression": fmt.Sprintf(`"client " + %d`, i)})
			}
			if err != nil || !strings.Contains(reply, fmt.Sprintf(`"client %d"`, i)) {
				t.Errorf("client %d: %s, %v", i, reply, err)
			}
		})
	}
	clients.Wait()
	if !t.Failed() {
		p.Expect(0, fmt.Sprintf("Closed %d ", count), "switch", "b")
	}
	for _, socket := range sockets {
		if socket != nil {
			_ = socket.Close()
		}
	}
}

// realClientsFollow gives the MCP server so long to notice a switch. It needs none unless the machine is busy.
func realClientsFollow(t *testing.T, p pair, patience time.Duration) {
	node := browsertest.Node(t, "testdata/follow.js", bptest.Binary(t))
	node.Env = append(node.Env, "BP_HOME="+p.Dir, "NEW_PORT="+p.Expand("$PORT_NEW"), fmt.Sprint("PATIENCE_MS=", patience.Milliseconds()))
	said, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	for _, client := range []string{"playwright", "puppeteer", "chrome-remote-interface", "playwright-mcp"} {
		bptest.WantText(t, string(said), client+": in a, in b, in new\n")
	}
	p.Run("stop", "new")
}

func killingClosesNoTab(t *testing.T, p pair) {
	dial(t, p.root+"/devtools/page/"+p.tabs["a"])
	for _, next := range [][]string{{"list"}, {"switch", "a"}} {
		killServer(t, p.User)
		p.Run(next...)
		wantGet(t, p.root+"/json/list", http.StatusOK, "in a", p.tabs["a"])
	}
	p.Expect(0, "Stopped the switchboard", "serve", "--stop")
	bptest.WantText(t, p.Run("tabs"), "in a")
	if status, _ := get(p.root + "/json/version"); status != 0 {
		t.Error("a command undid `bp serve --stop`")
	}
	p.Run("cdp-url", "--follow")
}

func socketOutlivesRestart(t *testing.T, p pair) {
	address := p.Run("cdp-url", "--follow", "--ws")
	before := dial(t, address)
	p.Run("stop", "a")
	if _, err := read(before); !websocket.IsCloseError(err, websocket.CloseGoingAway, websocket.CloseNormalClosure) {
		t.Errorf("want a close, got %v", err)
	}
	wantGet(t, p.root+"/json/version", http.StatusServiceUnavailable, "bp start a")
	p.tabs["a"] = label(t, p.Start("a").Endpoint, "a")
	wantReply(t, dial(t, address), p.tabs["a"])
}
