package liveview_test

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

func (r rig) foreignRequests(t *testing.T) {
	view := r.handOver(t, liveview.Task{Tab: r.newTab(t), URL: r.site + "/form.html"})
	own, token, _ := strings.Cut(view.URL(), "/?")
	assets := "/assets/" + strings.TrimPrefix(token, "token=")
	status := func(path, host, origin string) int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, own+path, nil)
		request.Host = host
		if origin != "" {
			request.Header.Set("Origin", origin)
		}
		if strings.HasPrefix(path, "/socket") {
			for name, value := range map[string]string{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="} {
				request.Header.Set(name, value)
			}
		}
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		return response.StatusCode
	}
	for path, welcome := range map[string]int{"/?" + token: 200, assets + "/view.js": 200, "/socket?" + token: 101} {
		for _, c := range []struct {
			host, origin string
			want         int
		}{
			{"", "", welcome},
			{"", own, welcome},
			{"localhost:1234", "http://localhost:1234", welcome}, // through a tunnel
			{"foreign.test", "", 403},
			{"127.0.0.1.foreign.test", "", 403},
			{"", "http://foreign.test", 403},
			{"", r.site, 403},
			{"", "null", 403},
			{"foreign.test", "http://foreign.test", 403},
		} {
			if got := status(path, c.host, c.origin); got != c.want {
				t.Errorf("%s with Host %q and Origin %q: got %d, want %d", path, c.host, c.origin, got, c.want)
			}
		}
	}
	for _, path := range []string{"/", "/view.html", "/view.js", "/assets/", "/assets//view.js", "/assets/WRONG/view.js", "/upload", "/download?id=1", "/socket", "/?token=", "/socket?token=WRONG", "/?" + token + "X"} {
		if got := status(path, "", ""); got != http.StatusForbidden {
			t.Errorf("%s: got %d without the token", path, got)
		}
	}
}

// stallingConn holds back what it reads while its lock is taken.
type stallingConn struct {
	net.Conn
	stall *sync.RWMutex
}

func (c stallingConn) Read(into []byte) (int, error) {
	length, err := c.Conn.Read(into)
	c.stall.RLock()
	defer c.stall.RUnlock()
	return length, err
}

func (r rig) reconnects(t *testing.T) {
	tab := r.newTab(t)
	view := r.handOver(t, liveview.Task{Tab: tab, URL: r.site + "/form.html"})
	link, _ := url.Parse(view.URL())
	var open sync.Map
	var stall sync.RWMutex
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: link.Host})
	proxy.Transport = &http.Transport{DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := net.Dial(network, address)
		return stallingConn{conn, &stall}, err
	}}
	tunnel := httptest.NewUnstartedServer(proxy)
	tunnel.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			open.Store(conn, nil)
		}
	}
	tunnel.Start()
	defer tunnel.Close()

	s := r.join(t, tab, view, tunnel.URL+link.RequestURI())
	s.clickOn("#confirm-it")
	s.Sees("#dialog", "Trust")
	func() {
		stall.Lock()
		defer stall.Unlock()
		s.Sees("#notice", "stalled")
		s.WaitFor(`document.body.dataset.link !== "live"`)
	}()
	s.WaitFor(`document.body.dataset.link === "live"`)

	s.WaitFor(`!new MutationObserver(() => (window.said += notice.textContent)).observe(notice, {childList: true})`)
	for conn := range open.Range {
		_ = conn.(io.Closer).Close()
	}
	s.WaitFor(`window.said?.includes("Reconnecting") && document.body.dataset.link === "live"`)
	s.Click("#dialog-accept")
	s.expect("result.value", "true")
}

// frames speaks to the server as its page does, but chooses when a frame counts as drawn.
func (r rig) frames(t *testing.T) {
	tab := r.newTab(t)
	view := r.handOver(t, liveview.Task{Tab: tab, URL: r.site + "/plain.html"})
	liveviewtest.Middle(t, r.remote.Endpoint, tab, "#plain")
	socket, _, err := websocket.DefaultDialer.Dial(strings.NewReplacer("http", "ws", "/?", "/socket?").Replace(view.URL()), nil) //nolint:bodyclose // the body is a buffer
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }()
	shades := make(chan int, 1000)
	go func() {
		for {
			kind, frame, err := socket.ReadMessage()
			if err != nil {
				return
			}
			if kind != websocket.BinaryMessage {
				continue
			}
			if picture, err := jpeg.Decode(bytes.NewReader(frame[8:])); err == nil {
				red, _, _, _ := picture.At(50, 50).RGBA()
				shades <- int(red >> 8)
			}
		}
	}()
	drawn := func() {
		if err := socket.WriteJSON(map[string]string{"type": "drawn"}); err != nil {
			t.Fatal(err)
		}
	}

	next := func(what string) int {
		browsertest.Eventually(t, what, func() bool { return len(shades) > 0 })
		return <-shades
	}

	next("the first frame")
	const steps = 40
	browsertest.Eval[any](t, r.remote.Endpoint, tab, fmt.Sprintf(`(async () => {
		for (let i = %d; i >= 0; i--) {
			document.body.style.background = "rgb(" + 6 * i + " 0 0)";
			await new Promise(requestAnimationFrame);
		}
	})()`, steps))
	if len(shades) > 0 {
		t.Fatalf("%d frames were queued behind one that is not drawn yet", len(shades))
	}
	received := 0
	for shade := 255; shade > 2; received++ {
		drawn()
		shade = next(fmt.Sprint("a frame after shade ", shade))
	}
	if received > steps/4 {
		t.Errorf("it took %d frames to catch up with %d changes", received, steps)
	}

	drawn()
	select {
	case <-shades:
		t.Error("a still page sent a frame")
	case <-time.After(1500 * time.Millisecond):
	}
}
