package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"bp/devtools"
	"bp/devtools/browsertest"
)

// keyPage turns a corner black or white at each key, over a page of text for the encoder to work on.
const keyPage = `<html><div id="corner" style="width: 64px; height: 64px; background: white"></div>
<script>document.write("<p>" + "The quick brown fox jumps over the lazy dog. ".repeat(300));
let dark = false;
onkeydown = () => (corner.style.background = (dark = !dark) ? "black" : "white")</script>`

// timeKeys runs in the view's page. It resolves with the milliseconds from the next key to the drawing of its effect.
const timeKeys = `window.shown = new Promise((resolve) => {
  const context = document.querySelector("#screen").getContext("2d");
  const isDark = () => context.getImageData(30, 30, 1, 1).data[0] < 128, was = isDark();
  addEventListener("keydown", (key) => {
    context.drawImage = (...args) => {
      CanvasRenderingContext2D.prototype.drawImage.apply(context, args);
      if (isDark() !== was) requestAnimationFrame(() => resolve(performance.now() - key.timeStamp));
    };
  }, {once: true, capture: true});
}); 0`

// benchLiveView times a key from its press in a second real browser to the frame there that shows it.
func benchLiveView(b *bench) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, keyPage) }))
	defer site.Close()
	personPort := b.freePort()
	b.configure(localProfile("work", b.freePort()), localProfile("person", personPort))
	b.bp("-p", "work", "open", site.URL)
	b.timeSignIn(site.URL)
	link, _ := b.serveView("view")
	report("live view, a still page for 2 s", "bytes", []figure{{"bp", stillBytes(link)}}, atMost(0))

	b.bp("-p", "person", "open", link)
	b.bp("-p", "person", "wait", "--selector", "#screen")
	person := devtools.Local(personPort)
	tab := mustGet(person.DialTarget(b.ctx, mustGet(person.Tabs(b.ctx))[0].ID))
	defer tab.Close()
	evaluate := func(script string) float64 {
		var reply struct{ Result struct{ Value float64 } }
		must(tab.Call(b.ctx, "Runtime.evaluate", map[string]any{"expression": script, "awaitPromise": true}, &reply))
		return reply.Result.Value
	}
	var samples []float64
	for i := range max(10, int(60*b.scale)) {
		time.Sleep(time.Duration(120+i%17) * time.Millisecond) // a typist's pace, out of step with the frames
		evaluate(timeKeys)
		must(tab.Call(b.ctx, "Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "a", "text": "a"}, nil))
		took := evaluate(`Promise.race([shown, new Promise((resolve) => setTimeout(resolve, 5000, 0))])`)
		if took == 0 {
			must(fmt.Errorf("key %d never showed", i+1))
		}
		samples = append(samples, took)
	}
	report("live view, key press to frame", "ms", []figure{{"bp", median(samples)}}, atMost(100))
	report("live view, slowest key press", "ms", []figure{{"bp", slices.Max(samples)}})
}

// serveView starts a command that prints a live view's link, and then waits for the person.
func (b *bench) serveView(args ...string) (link string, cmd *exec.Cmd) {
	cmd = b.command(b.bpPath, append(args, "-p", "work", "--port", strconv.Itoa(b.freePort()))...)
	printed := bufio.NewReader(mustGet(cmd.StdoutPipe()))
	must(cmd.Start())
	b.cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return strings.TrimSpace(mustGet(printed.ReadString('\n'))), cmd
}

func dialView(link string) *websocket.Conn {
	socket, _, err := websocket.DefaultDialer.Dial(strings.NewReplacer("http", "ws", "/?", "/socket?").Replace(link), nil) //nolint:bodyclose // the body is a buffer
	return mustGet(socket, err)
}

func awaitMessage(socket *websocket.Conn, wanted func(kind int, message []byte) bool) {
	for {
		kind, message, err := socket.ReadMessage()
		if must(err); wanted(kind, message) {
			return
		}
	}
}

// timeSignIn times the two ends of a sign-in, between which the person's time lies.
func (b *bench) timeSignIn(address string) {
	for _, args := range [][]string{{"view"}, {"login", "--view", address}} {
		var starts, ends []float64
		for range max(3, int(7*b.scale)) {
			began := time.Now()
			link, cmd := b.serveView(args...)
			socket := dialView(link)
			awaitMessage(socket, func(kind int, _ []byte) bool { return kind == websocket.BinaryMessage })
			starts, began = append(starts, milliseconds(time.Since(began))), time.Now()
			must(socket.WriteJSON(map[string]string{"type": "done"}))
			awaitMessage(socket, func(_ int, message []byte) bool { return bytes.Contains(message, []byte(`"ended":"done"`)) })
			must(errors.Join(socket.Close(), cmd.Wait()))
			ends = append(ends, milliseconds(time.Since(began)))
		}
		report(args[0], "ms", []figure{{"to its first picture", median(starts)}, {"from Done to its end", median(ends)}})
	}
}

// stillBytes counts what the view sends once it has shown a page that does not change.
func stillBytes(link string) (sent float64) {
	socket := dialView(link)
	defer func() { _ = socket.Close() }()
	settled, pictured := time.Now().Add(time.Second), false
	must(socket.SetReadDeadline(settled.Add(2 * time.Second)))
	for {
		kind, message, err := socket.ReadMessage()
		if err != nil && pictured {
			return sent
		}
		must(err)
		if time.Now().After(settled) {
			sent += float64(len(message))
		}
		if kind == websocket.BinaryMessage {
			pictured = true
			must(socket.WriteJSON(map[string]string{"type": "drawn"}))
		}
	}
}

// playwrightState does the same work in the same browser, and prints how long the call alone took.
const playwrightState = `const [chromium, file] = process.argv.slice(1);
(async () => {
  const browser = await require("playwright-core").chromium.launch({executablePath: chromium, args: ["--host-resolver-rules=MAP * ~NOTFOUND"]});
  let began = performance.now();
  const context = await browser.newContext({storageState: file});
  const load = performance.now() - began;
  began = performance.now();
  const state = await context.storageState();
  console.log(JSON.stringify({load, save: performance.now() - began, origins: state.origins.length}));
  await browser.close();
})()`

// benchState uses 100 sites, the worst case: each needs a renderer of its own.
func benchState(b *bench) {
	const sites, cookiesPerSite = 100, 30
	var cookies, origins []string
	for site := range sites {
		for cookie := range cookiesPerSite {
			cookies = append(cookies, fmt.Sprintf(`{"name": "c%d", "value": "%064d", "domain": ".site%d.test", "path": "/", "expires": %d, "httpOnly": true, "secure": true, "sameSite": "Lax"}`,
				cookie, site, site, time.Now().Add(24*time.Hour).Unix()))
		}
		origins = append(origins, fmt.Sprintf(`{"origin": "https://site%d.test", "localStorage": [{"name": "token", "value": "%02000d"}]}`, site, site))
	}
	must(os.WriteFile(filepath.Join(b.dir, "state.json"), fmt.Appendf(nil, `{"cookies": [%s], "origins": [%s]}`, strings.Join(cookies, ","), strings.Join(origins, ",")), 0o600))
	b.configure(fmt.Sprintf(`"work": {"port": %d, "args": ["--host-resolver-rules=MAP * ~NOTFOUND", "%s"]}`, b.freePort(), strings.Join(browsertest.OfflineFlags, `", "`)))
	b.bp("switch", "work")
	b.bp("state", "load", "state.json")

	timed := func(args ...string) float64 {
		began := time.Now()
		var moved struct{ Cookies, Origins int }
		must(json.Unmarshal([]byte(b.bp(append(args, "--json")...)), &moved))
		if moved.Cookies != sites*cookiesPerSite || moved.Origins != sites {
			must(fmt.Errorf("%v moved %+v", args, moved))
		}
		return milliseconds(time.Since(began))
	}
	var saves, loads, peerSaves, peerLoads []float64
	for range max(3, int(3*b.scale)) {
		saves, loads = append(saves, timed("state", "save", "state.age")), append(loads, timed("state", "load", "--yes", "state.age"))
		var peer struct{ Load, Save, Origins float64 }
		must(json.Unmarshal([]byte(b.output(node(), "-e", playwrightState, b.browser, "state.json")), &peer))
		if peer.Origins != sites {
			must(fmt.Errorf("the peer moved %v origins", peer.Origins))
		}
		peerSaves, peerLoads = append(peerSaves, peer.Save), append(peerLoads, peer.Load)
	}
	report("state save, 3,000 cookies and 100 origins", "ms", []figure{{"bp", median(saves)}, {"Playwright", median(peerSaves)}}, fasterThanPeers(2))
	report("state load, 3,000 cookies and 100 origins", "ms", []figure{{"bp", median(loads)}, {"Playwright", median(peerLoads)}}, fasterThanPeers(2))
}
