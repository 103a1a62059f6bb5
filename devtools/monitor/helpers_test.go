package monitor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/devtools/monitor"
)

// TestMonitor shares one browser between the tests that need one.
func TestMonitor(t *testing.T) {
	browser := browsertest.Start(t, browsertest.Options{Args: []string{"--host-resolver-rules=MAP *.example 127.0.0.1", "--site-per-process"}})
	for _, test := range []struct {
		name string
		run  func(*tab)
	}{
		{"Console", testConsole}, {"ConsoleFromBefore", testConsoleFromBefore}, {"Undetected", testUndetected}, {"Flood", testFlood},
		{"Requests", testRequests}, {"Detail", testDetail}, {"Idle", testIdle},
		{"Report", testReport}, {"ErrorBeforeLeaving", testErrorBeforeLeaving}, {"Permission", testPermission}, {"Password", testPassword},
		{"Mock", testMock}, {"Emulate", testEmulate},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newTab(t, browser.Endpoint)) })
	}
}

// tab is a monitored tab, and a site that answers under two names.
type tab struct {
	*testing.T
	*monitor.Monitor
	ctx         context.Context
	browser     *devtools.Endpoint
	id          string
	conn        *devtools.Conn
	routes      *http.ServeMux
	site, other string
	release     chan struct{} // closing it lets /slow answer
}

func newTab(t *testing.T, browser *devtools.Endpoint) *tab {
	ctx, cancel := context.WithTimeout(t.Context(), browsertest.Patience)
	t.Cleanup(cancel)
	x := &tab{T: t, ctx: ctx, browser: browser, routes: http.NewServeMux(), release: make(chan struct{})}
	x.serve("/favicon.ico", "image/x-icon", "")
	x.serve("/ok", "text/plain", "real")
	x.routes.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no database", http.StatusInternalServerError)
	})
	x.routes.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) {
		select {
		case <-x.release:
		case <-ctx.Done():
		}
	})
	x.routes.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			context.AfterFunc(ctx, func() { _ = socket.Close() })
		}
	})
	server := httptest.NewServer(x.routes)
	t.Cleanup(server.Close)
	x.site, x.other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	x.id = browsertest.Open(t, browser, devtools.BlankPage)
	t.Cleanup(func() { _ = browser.CloseTabs(context.Background(), x.id) })
	x.restart()
	return x
}

// restart monitors the tab anew, on another connection.
func (x *tab) restart() {
	if x.conn != nil {
		x.conn.Close()
	}
	conn, err := x.browser.DialTarget(x.ctx, x.id)
	x.check(err)
	x.Cleanup(conn.Close)
	x.conn, x.Monitor = conn, monitor.Start(conn, x.id)
	x.check(conn.Call(x.ctx, "Page.enable", nil, nil))
}

func (x *tab) check(err error) {
	x.Helper()
	if err != nil {
		x.Fatal(err)
	}
}

func (x *tab) serve(path, contentType, body string) {
	x.routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, strings.ReplaceAll(body, "OTHER", x.other))
	})
}

func (x *tab) navigate(address string) error {
	events := x.conn.Listen("Page.loadEventFired")
	defer events.Close()
	err := x.conn.Call(x.ctx, "Page.navigate", page.NewNavigateArgs(address), nil)
	if err == nil {
		_, err = events.Next(x.ctx)
	}
	return err
}

func (x *tab) show(path, html string) {
	x.Helper()
	x.serve(path, "text/html", html)
	x.check(x.navigate(x.site + path))
}

func (x *tab) eval(script string) string {
	x.Helper()
	return browsertest.Eval[string](x.T, x.browser, x.id, "(async () => String(await ("+script+")))()")
}

func (x *tab) wantEval(script, want string) {
	x.Helper()
	if got := x.eval(script); got != want {
		x.Errorf("%s gave %q, want %q", script, got, want)
	}
}

func lines[T any](items []T) string {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintln(&text, item)
	}
	return text.String()
}

// await reads until the text has each of the wanted parts, and returns it.
func (x *tab) await(read func() string, wanted ...string) (text string) {
	x.Helper()
	defer func() {
		if x.Failed() {
			x.Logf("the last text was:\n%s", text)
		}
	}()
	for _, part := range wanted {
		browsertest.Eventually(x.T, part, func() bool {
			text = read()
			return strings.Contains(text, part)
		})
	}
	return text
}

func (x *tab) console() string {
	return lines(x.Console(x.ctx, monitor.ConsoleOptions{}).Messages)
}

// requests leaves out what varies from run to run.
func (x *tab) requests() string {
	var text strings.Builder
	for _, r := range x.Requests(x.ctx, monitor.RequestFilter{}).Requests {
		fmt.Fprintf(&text, "%s %s %s %d pending=%v %s\n", r.Method, strings.TrimPrefix(r.URL, x.site), r.Type, r.Status, r.Pending, r.Error)
	}
	return text.String()
}

func (x *tab) wantCount(text, part string, want int) {
	x.Helper()
	if got := strings.Count(text, part); got != want {
		x.Errorf("%q is there %d times, want %d:\n%s", part, got, want, text)
	}
}
