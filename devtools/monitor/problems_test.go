package monitor_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"bp/devtools/monitor"
	"bp/internal/fault"
)

func allowAll(string) error { return nil }

// reports gathers what actions report from here on.
func (x *tab) reports() func() string {
	action, all := x.BeginAction(x.ctx), ""
	return func() string {
		all += lines(action.Report(x.ctx, allowAll))
		return all
	}
}

func testReport(x *tab) {
	x.show("/page", `<button onclick="fetch('/broken?token=hunter2'); fetch('/ok'); throw new Error('first\n\x1b[2J')"></button>`)
	reports := x.reports()
	x.eval(`[1, 2].map(() => document.querySelector("button").click())`)
	text := x.await(reports, `uncaught error: "Error: first\n\x1b[2J" at `+x.site+"/page:1 (2 times)", "request failed: GET "+x.site+"/broken?token=***: HTTP 500", "`bp network ")
	x.wantCount(text, "/ok", 0)
	x.wantCount(text, "since the last action", 0)

	x.await(func() string { return fmt.Sprint(strings.Count(x.requests(), "500 pending=false")) }, "2")
	reports()
	x.eval(`{ length: Array.from({ length: 20 }, (_, i) => reportError(new Error("fault " + i))).length }`)
	x.await(x.console, "fault 19")
	text = x.reports()()
	x.wantCount(text, "since the last action, uncaught error", 5)
	x.wantCount(text, "15 more", 1)
	x.wantCount(text, "first", 0)
}

func testErrorBeforeLeaving(x *tab) {
	x.show("/page", `<form action="OTHER/ok" onsubmit="validate(); return false"></form>`)
	reports := x.reports()
	x.eval(`document.forms[0].requestSubmit()`)
	x.await(x.requests, "/ok? document 200 pending=false")
	x.await(reports, "validate is not defined")
}

func testPermission(x *tab) {
	x.show("/page", "")
	const locate = `new Promise(done => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude), () => done("denied")))`
	reports := x.reports()
	x.wantEval(locate, "denied")
	x.wantCount(x.await(reports, "`bp grant geolocation`"), "permission", 1)

	lasting, err := x.browser.DialBrowser(x.ctx)
	x.check(err)
	defer lasting.Close()
	origin, err := x.Grant(x.ctx, lasting, monitor.PermissionNames())
	if err != nil || origin != x.site {
		x.Fatalf("granted to %q: %v", origin, err)
	}
	_, err = x.Emulate(x.ctx, monitor.Emulation{Geolocation: "48.5,2"}, false)
	x.check(err)
	x.wantEval(locate, "48.5")
	x.wantCount(reports(), "permission", 1)
	if _, err := x.Grant(x.ctx, lasting, []string{"telepathy"}); fault.KindOf(err) != fault.Usage {
		x.Errorf("an unknown permission gave %v", err)
	}
	x.check(x.navigate(x.other + "/page"))
	x.wantEval(`navigator.permissions.query({ name: "geolocation" }).then(p => p.state)`, "prompt")
}

func testPassword(x *tab) {
	var leaked atomic.Bool
	x.routes.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
		_, password, given := r.BasicAuth()
		if given && strings.HasPrefix(r.Host, "localhost") {
			leaked.Store(true)
		}
		if password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "given ", password)
	})
	x.routes.Handle("/away", http.RedirectHandler(x.other+"/locked", http.StatusFound))
	open := func(path, password string) error {
		return x.WithPassword(x.ctx, x.site+path, "ann", password, func() error { return x.navigate(x.site + path) })
	}
	x.show("/page", "")
	reports := x.reports()
	x.eval(`void fetch("/locked?fetched", { cache: "no-store" }).catch(() => {})`)
	x.await(reports, "`bp open '"+x.site+"/locked?fetched' --auth USER`")
	x.check(x.navigate(x.site + "/locked"))
	x.await(reports, "/locked asks for an HTTP password; `bp open "+x.site+"/locked --auth USER`")
	if err := open("/locked", "wrong"); err == nil || strings.Contains(err.Error(), "wrong") {
		x.Errorf("a wrong password gave %v", err)
	}
	if x.check(open("/away", "right")); leaked.Load() {
		x.Error("another origin was given the password")
	}
	reports()
	reports = x.reports()
	x.check(open("/locked", "right"))
	x.wantEval("document.body.innerText", "given right")
	x.wantCount(reports(), "password", 0)
}
