package monitor_test

import (
	"fmt"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/monitor"
	"bp/internal/fault"
)

// showEvaluators opens a page whose inFrame and inWorker run a script in a cross-site frame and in a worker.
func (x *tab) showEvaluators() {
	const reply = `onmessage = async e => e.ports[0].postMessage(await eval(e.data))`
	x.serve("/frame", "text/html", "<script>"+reply+"</script>")
	x.serve("/worker.js", "text/javascript", reply)
	x.show("/page", `<meta name=viewport content="width=device-width"><iframe src="OTHER/frame" width=100></iframe><script>
		const worker = new Worker("/worker.js");
		const ask = post => new Promise(done => { const c = new MessageChannel(); c.port1.onmessage = e => done(e.data); post([c.port2]) });
		const inFrame = script => ask(ports => frames[0].postMessage(script, "*", ports));
		const inWorker = script => ask(ports => worker.postMessage(script, ports));
	</script>`)
	x.wantEval("inWorker('1')", "1")
}

func (x *tab) wantEverywhere(script, want string) {
	x.Helper()
	for _, where := range []string{"eval", "inFrame", "inWorker"} {
		x.wantEval(fmt.Sprintf("%s(%q)", where, script), want)
	}
}

func testMock(x *tab) {
	x.showEvaluators()
	get := func(address, options string) string {
		return fmt.Sprintf(`fetch(%q, {%s}).then(async r => [r.status, r.headers.get("content-type"), await r.text()].join(" "), () => "failed")`, address, options)
	}
	add := func(mock monitor.Mock) {
		x.Helper()
		_, err := x.AddMock(x.ctx, mock)
		x.check(err)
	}
	add(monitor.Mock{Pattern: "*/ok", Status: 503, Body: []byte(`{"made":"up"}`)})
	const mocked = `503 application/json {"made":"up"}`
	x.wantEverywhere(get("/ok?page=1", ""), mocked)
	x.wantEval(get(x.other+"/ok", `method: "PUT", credentials: "include", headers: {"X-Odd": "1"}`), mocked)
	x.wantEval(`fetch("/broken").then(r => r.status)`, "500")
	x.check(x.navigate(x.site + "/page"))
	x.wantEverywhere(get("/ok", ""), mocked)
	if mocks := x.Mocks(); len(mocks) != 1 || mocks[0].Hits != 7 {
		x.Errorf("the mocks are %v", mocks)
	}
	beside := browsertest.Open(x.T, x.browser, x.site+"/ok")
	if got := browsertest.Eval[string](x.T, x.browser, beside, "document.body.innerText"); got != "real" {
		x.Errorf("another tab got %q", got)
	}
	x.check(x.browser.CloseTabs(x.ctx, beside))
	add(monitor.Mock{Pattern: "/ok", Abort: true})
	x.wantEverywhere(get("/ok", ""), "failed")
	if count, err := x.ClearMocks(x.ctx, ""); count != 2 || err != nil {
		x.Errorf("cleared %d: %v", count, err)
	}
	x.wantEverywhere(get("/ok", ""), "200 text/plain real")
}

func testEmulate(x *tab) {
	x.showEvaluators()
	const page = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints, matchMedia("(prefers-color-scheme: dark)").matches]`
	const everywhere = `[/iPhone/.test(navigator.userAgent), navigator.language, 1.5.toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone].join()`
	realPage, realEverywhere := x.eval(page), x.eval(everywhere)
	emulate := func(change monitor.Emulation, reset bool) {
		x.Helper()
		_, err := x.Emulate(x.ctx, change, reset)
		x.check(err)
	}
	emulate(monitor.Emulation{Device: "iphone 15", ColorScheme: "dark"}, false)
	emulate(monitor.Emulation{Locale: "de-DE", Timezone: "Asia/Tokyo"}, false)
	if _, err := x.Emulate(x.ctx, monitor.Emulation{Timezone: "Mars/Olympus", Viewport: "500x500"}, false); fault.KindOf(err) != fault.Usage {
		x.Errorf("an unknown time zone gave %v", err)
	}
	x.check(x.navigate(x.site + "/page"))
	x.wantEval(page, "393,3,5,true")
	x.wantEverywhere(everywhere, "true,de-DE,1,5,Asia/Tokyo")
	emulate(monitor.Emulation{Offline: new(true)}, false)
	x.wantEverywhere(`fetch("/ok").then(r => r.status, () => "failed")`, "failed")
	emulate(monitor.Emulation{Device: "Pixel 8", Offline: new(false)}, false)
	x.check(x.navigate(x.site + "/page"))
	x.wantEval(`[innerWidth, navigator.userAgentData.mobile, navigator.userAgentData.brands.length > 0]`, "412,true,true")
	emulate(monitor.Emulation{}, true)
	x.check(x.navigate(x.site + "/page"))
	x.wantEval(page, realPage)
	x.wantEverywhere(everywhere, realEverywhere)
}

func TestBadConditionsAreRefused(t *testing.T) {
	for _, bad := range []interface{ Check() error }{
		monitor.Emulation{Device: "Nokia"}, monitor.Emulation{Viewport: "800"}, monitor.Emulation{Viewport: "0x5"}, monitor.Emulation{Viewport: "99999x5"},
		monitor.Emulation{ColorScheme: "blue"}, monitor.Emulation{Locale: "de\r\nX: y"}, monitor.Emulation{Geolocation: "91,0"}, monitor.Emulation{Geolocation: "NaN,0"},
		monitor.Mock{}, monitor.Mock{Pattern: "*", Status: 99}, monitor.Mock{Pattern: "*", Status: 500, Abort: true},
		monitor.Mock{Pattern: "*", Body: make([]byte, monitor.MaxMockBytes+1)},
	} {
		if err := bad.Check(); fault.KindOf(err) != fault.Usage {
			t.Errorf("%v gave %v", bad, err)
		}
	}
}
