package monitor_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"bp/devtools/monitor"
)

func testRequests(x *tab) {
	x.serve("/frame", "text/html", `<script>fetch("/ok?from=frame").then(r => r.text())</script>`)
	x.serve("/worker.js", "text/javascript", `fetch("/ok?from=worker").then(r => r.text())`)
	x.serve("/service.js", "text/javascript", `fetch("/ok?from=service").then(r => r.text())`)
	x.routes.Handle("/moved", http.RedirectHandler("/page", http.StatusFound))
	x.serve("/page", "text/html", `<iframe src="OTHER/frame"></iframe><script>
		new Worker("/worker.js"); navigator.serviceWorker.register("/service.js", { scope: "/nowhere" }); new WebSocket("/socket");
		fetch("/broken", { method: "POST" }).then(r => r.text()); fetch("/slow"); fetch("OTHER/ok?cors"); fetch("/ok?password=hunter2")</script>`)
	x.check(x.navigate(x.site + "/moved"))
	text := x.await(x.requests, "GET /moved document 302 pending=false", "GET /page document 200 pending=false", "/frame document 200 pending=false",
		"from=frame fetch 200 pending=false", "from=worker fetch 200 pending=false", "/worker.js script 200 pending=false", "/socket websocket 101 pending=false",
		"POST /broken fetch 500 pending=false", "GET /slow fetch 0 pending=true", "blocked by CORS: MissingAllowOriginHeader", "/ok?password=***")
	x.wantCount(text, "/frame document", 1)
	x.wantCount(lines(x.Requests(x.ctx, monitor.RequestFilter{FailedOnly: true}).Requests), "\n", 2)
	x.wantCount(lines(x.Requests(x.ctx, monitor.RequestFilter{Text: "FROM=W"}).Requests), "\n", 1)
	x.wantCount(lines(x.Requests(x.ctx, monitor.RequestFilter{Text: "hunter"}).Requests), "\n", 0)
	x.show("/next", "")
	x.wantCount(x.requests(), "/slow", 0)
	x.check(x.WaitIdle(x.ctx))
}

func testDetail(x *tab) {
	x.routes.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		http.SetCookie(w, &http.Cookie{Name: "first", Value: "hunter2"})
		http.SetCookie(w, &http.Cookie{Name: "second", Value: "hunter2"})
		fmt.Fprintf(w, `{"access_token": "hunter2", "got": %d, "note": "%s"}`, len(body), "\x1b[2J")
	})
	x.show("/page", `<script>document.cookie = "own=hunter2"</script>`)
	for _, padding := range []int{1, 100_000} {
		x.eval(fmt.Sprintf(`fetch("/login?n=%d", { method: "POST", headers: { Authorization: "Bearer hunter2" },
			body: JSON.stringify({ user: "ann", password: "hunter2", padding: "x".repeat(%[1]d) }) }).then(r => r.text())`, padding))
		x.await(x.requests, fmt.Sprintf("n=%d fetch 200 pending=false", padding))
		listed := x.Requests(x.ctx, monitor.RequestFilter{Text: "/login"}).Requests
		read := func(options monitor.DetailOptions) func() string {
			return func() string {
				detail, err := x.Detail(x.ctx, listed[len(listed)-1].ID, options)
				x.check(err)
				return detail.String() + lines(detail.Remarks)
			}
		}
		masked := x.await(read(monitor.DetailOptions{}), "own=***", "second=***", `"user":"ann"`, `"got": `, `\x1b[2J`)
		x.wantCount(masked, "hunter2", 0)
		x.await(read(monitor.DetailOptions{Reveal: true}), "own=hunter2", "second=hunter2", "Bearer hunter2", `"password":"hunter2"`, `"access_token": "hunter2"`)
		x.await(read(monitor.DetailOptions{BodyLimit: 10}), "was cut after 10")
	}
	if _, err := x.Detail(x.ctx, "999", monitor.DetailOptions{}); err == nil {
		x.Error("an unknown id is no error")
	}
}

func testIdle(x *tab) {
	x.routes.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	x.routes.HandleFunc("/unread", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, "never read")
	})
	x.serve("/frame", "text/html", `<script>fetch("/slow")</script>`)
	x.show("/page", `<iframe src="OTHER/frame"></iframe><script>new EventSource("/events"); new WebSocket("/socket"); fetch("/unread")</script>`)
	x.await(x.requests, "/slow fetch 0", "/events eventsource 200", "/unread fetch 200", "websocket 101", "/frame document 200 pending=false", "/page document 200 pending=false")
	brief, cancel := context.WithTimeout(x.ctx, 800*time.Millisecond)
	defer cancel()
	if err := x.WaitIdle(brief); err == nil || !strings.Contains(err.Error(), "/slow has been pending") {
		x.Errorf("got %v", err)
	}
	close(x.release)
	x.check(x.WaitIdle(x.ctx))
}
