package page_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func TestNavigationIsAwaitedAndReported(t *testing.T) {
	bothWays(t, site{
		"/": `<title>Home</title><a id=slow href=/slow>a</a> <a id=hash href=#part>b</a> <a id=dead href="http://127.0.0.1:1/">c</a>
			<a id=empty href=/empty>d</a> <a id=tab href=/slow target=_blank>e</a> <button id=soon onclick="setTimeout(() => location = '/onward')">f</button>
			<button id=route onclick="history.pushState(0, '', '/route')">g</button><iframe src="$OTHER/frame"></iframe>`,
		"/frame":  `<a id=inner href=/slow>in</a> <a id=outer href="$SITE/slow" target=_top>out</a>`,
		"/slow":   `<body onload="document.title = 'Loaded'"><img src=/image>`,
		"/onward": `<script>location.replace("$OTHER/slow")</script>`,
	}, func(d *driver) {
		d.mux.HandleFunc("/image", func(http.ResponseWriter, *http.Request) { time.Sleep(100 * time.Millisecond) })
		d.mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		d.mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Sorry", http.StatusInternalServerError) })
		loaded := `now at "Loaded" ` + d.url + "/slow"
		d.fails(page.Forward{}, "no later page")
		d.contains(d.do(page.Click{Target: "#slow"}), loaded)
		d.contains(d.do(page.Back{}), `now at "Home"`)
		d.contains(d.do(page.Forward{}), loaded)
		d.contains(d.do(page.Reload{}), loaded)
		d.do(page.Open{URL: d.url})
		d.contains(d.do(page.Click{Target: "#hash"}), "/#part")
		d.contains(d.do(page.Open{URL: d.url + "/#other"}), "/#other")
		d.contains(d.do(page.Click{Target: "#route"}), "/route")
		d.contains(d.do(page.Back{}), "/#other")
		if outcome := d.do(page.Click{Target: "#empty"}); outcome.Navigation != nil {
			d.Errorf("a reply with no content: %s", outcome)
		}
		opened := d.do(page.Click{Target: "#tab"})
		if len(opened.NewTabs) != 1 || opened.NewTabs[0].URL != d.url+"/slow" || opened.NewTabs[0].ID == d.id {
			d.Fatalf("a new tab: %s", opened)
		}
		// Its own tab is now behind the new one.
		d.contains(d.do(page.Click{Target: "#soon"}), `now at "Loaded" `+d.other())
		must(d, d.browser.CloseTabs(d.Context(), opened.NewTabs[0].ID))

		d.do(page.Open{URL: d.url})
		d.contains(d.do(page.Click{Target: "#inner"}), "its frame loaded another page")
		d.do(page.Open{URL: d.url + "/?again"})
		d.contains(d.do(page.Click{Target: "#outer"}), loaded)
		d.do(page.Open{URL: d.url})
		d.fails(page.Click{Target: "#dead"}, "cannot load http://127.0.0.1:1/: ERR_UNSAFE_PORT")
		d.fails(page.Open{URL: fmt.Sprint("127.0.0.1:", browsertest.FreePort(d))}, "ERR_CONNECTION_REFUSED")
		d.fails(page.Open{URL: d.url + "/empty"}, "gave no page")
		d.fails(page.Open{URL: "http://"}, "typos")
		d.contains(d.do(page.Open{URL: d.url + "/missing"}), "/missing (HTTP 404)")
		d.contains(d.do(page.Open{URL: d.url + "/broken"}), "/broken (HTTP 500)")
	})
}

func TestAPageThatNeverLoadsEndsInAnError(t *testing.T) {
	bothWays(t, site{"/": `<button id=ok>OK</button>`, "/endless": `<button id=ok>OK</button><img src=/hang?image>`}, func(d *driver) {
		d.stalling(func() { d.fails(page.Open{URL: d.url + "/hang"}, "did not answer in time") })
		d.stalling(func() { d.fails(page.Open{URL: d.url + "/endless"}, "finish loading|did not answer in time") })
		d.do(page.Click{Target: "#ok"})
		d.recorded("ok")

		d.js(`void setTimeout(() => location = "/hang?later")`)
		<-d.stalled
		d.contains(d.do(page.Open{URL: d.url}), "now at")
	})
}

func TestCtrlCStopsANavigationThatHasNoAnswer(t *testing.T) {
	bothWays(t, site{"/": `<button id=ok>OK</button>`}, func(d *driver) {
		d.with(browsertest.Patience, func(ctx context.Context, tab *page.Tab) {
			ctx, interrupt := context.WithCancel(ctx)
			defer interrupt()
			d.mux.HandleFunc("/mute", func(_ http.ResponseWriter, r *http.Request) {
				interrupt()
				<-r.Context().Done()
			})
			if _, err := tab.Do(ctx, page.Open{URL: d.url + "/mute"}, page.Answer{}); !errors.Is(err, context.Canceled) {
				d.Fatalf("got %v", err)
			}
		})
		d.has(d.snapshot(), "OK")
	})
}

func TestAnEndlessScriptEndsInAnError(t *testing.T) {
	t.Parallel()
	d := newDriver(t, sharedBrowser(t), site{"/": `<button onclick="spin()">Spin</button><script>
		function spin() { const request = new XMLHttpRequest(); request.open("GET", "/stall", false); request.send(); for (;;); }</script>`})
	d.keep = true
	d.do(page.Open{URL: d.url})
	d.stalling(func() { d.fails(page.Eval{Script: "spin()"}, "timed out|did not answer") })
	d.has(d.snapshot(), "Spin")
	d.stalling(func() { d.fails(page.Click{Target: "button"}, "may be endless") })
	d.kept.Close()
	d.kept, d.keep = nil, false
	d.hurried(func() {
		if _, err := d.tryView(page.View{}); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "close-tab") {
			t.Errorf("got %v", err)
		}
	})
}

func TestACrashedTabIsReportedAndRevived(t *testing.T) {
	bothWays(t, site{"/": `<title>Back again</title>`}, func(d *driver) {
		for _, remedy := range []page.Action{page.Reload{}, page.Open{URL: d.url + "/?again"}} {
			conn, err := d.browser.DialTarget(d.Context(), d.id)
			must(d, err)
			crashes := conn.Listen("Inspector.targetCrashed")
			conn.Send(d.Context(), "Page.crash", nil)
			_, err = crashes.Next(d.Context())
			must(d, err)
			conn.Close()
			if _, err := d.tryView(page.View{}); !errors.Is(err, page.ErrCrashed) {
				d.Fatalf("got %v", err)
			}
			d.contains(d.do(remedy), `now at "Back again"`)
		}
	})
}

func TestAClickMayCloseItsTab(t *testing.T) {
	d := oneWay(t, site{"/": `<button onclick="window.open('/popup')">Open</button>`, "/popup": `<button id=done onclick="window.close()">Done</button>`})
	popup := *d
	popup.id, popup.keep = d.do(page.Click{Target: "button"}).NewTabs[0].ID, true
	d.contains(popup.do(page.Click{Target: "#done"}), `clicked button "Done"`)
	browsertest.Eventually(t, "the connection to end", func() bool { return !popup.kept.Connected() })
	if _, err := popup.tryView(page.View{}); !errors.Is(err, page.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestWait(t *testing.T) {
	d := oneWay(t, site{"/": `<p id=spinner>Loading</p>`, "/next": `<iframe srcdoc="<p>All <b>done</b>"></iframe><p id=result>x</p>`})
	for _, unmet := range []page.Wait{{Gone: "Loading"}, {Gone: "#spinner", URL: "/"}} {
		d.hurried(func() { d.fails(unmet, `waiting for ".*" to go|did not answer`) })
	}
	d.js(`setTimeout(() => location = "/next", 200)`)
	d.do(page.Wait{Text: "all done", URL: "http://*/next", Selector: "#result", Gone: "#spinner"})
	d.holds("location.pathname", "/next")
	d.fails(page.Wait{}, "nothing to wait for")
}

func TestAWaitThatACrashCutsShortFails(t *testing.T) {
	d := oneWay(t, site{"/": `Waiting`})
	for range 5 {
		conn, err := d.browser.DialTarget(d.Context(), d.id)
		must(d, err)
		looks := 0
		d.options.Allow = func(string) error { // asked at each look
			if looks++; looks == 4 {
				time.AfterFunc(20*time.Millisecond, func() { conn.Send(d.Context(), "Page.crash", nil) })
			}
			return nil
		}
		d.fails(page.Wait{Text: "never"}, "crashed")
		conn.Close()
		d.options.Allow = nil
		d.do(page.Reload{})
	}
}

func TestEval(t *testing.T) {
	bothWays(t, site{"/": `<p id=para>Hi</p><script>var mine = 7</script>`, "/next": ``}, func(d *driver) {
		for script, want := range map[string]string{
			`"a\"b"`: `a"b`, `mine`: "7", `null`: "null", `undefined`: "", `1/0`: "Infinity", `{a: [1, "x"]}`: `{"a":[1,"x"]}`,
			`Promise.resolve("later")`: "later", `await Promise.resolve(1) + 1`: "2", `const x = 3; x`: "3", `const x = 4; return x`: "4",
			`() => mine`: "7", `para`: `<p id="para">Hi</p>`, `new Map([["k", new Set([1])]])`: `{"k":[1]}`, `Promise.resolve()`: "",
		} {
			if got := d.do(page.Eval{Script: script}).ValueText(); got != want {
				d.Errorf("%s gave %q, want %q", script, got, want)
			}
		}
		d.fails(page.Eval{Script: `nope()`}, "threw \"ReferenceError: nope is not defined\"")
		d.fails(page.Eval{Script: `Promise.reject("no")`}, "threw.*no")
		d.fails(page.Eval{Script: `log("once"); eval("return 1")`}, "Illegal return")
		d.recorded("once")
		d.contains(d.do(page.Eval{Script: `location = "/next"`}), "now at", "/next")
	})
}

func TestTheCallerVetsEveryDocument(t *testing.T) {
	d := oneWay(t, site{"/": `<a id=away href="$OTHER/secret">Away</a><iframe src="$OTHER/secret"></iframe>`, "/secret": `<title>Hush</title><button id=hush>Hush</button>`})
	framed := d.ref(`"Hush"`)
	d.options.Allow = func(address string) error {
		if strings.HasPrefix(address, d.other()) {
			return errors.New("off limits")
		}
		return nil
	}
	if snapshot := d.snapshot(); strings.Contains(snapshot, "Hush") || !strings.Contains(snapshot, "not allowed") {
		t.Error(snapshot)
	}
	d.with(browsertest.Patience, func(ctx context.Context, tab *page.Tab) {
		if _, err := tab.Screenshot(ctx, page.Framing{}); err == nil {
			t.Error("a screenshot showed the frame")
		}
	})
	d.fails(page.Click{Target: framed}, "off limits")
	d.fails(page.Click{Target: "#hush"}, "no element matches")
	d.fails(page.Open{URL: d.other()}, "off limits")
	d.recorded("")
	d.fails(page.Click{Target: "#away"}, "off limits")
	for _, action := range []page.Action{page.Eval{Script: "log('ran')"}, page.Click{Target: "#hush"}, page.Press{Key: "a"}, page.Wait{Text: "Hush"}, page.Reload{}} {
		d.fails(action, "off limits")
	}
	d.recorded("")
	d.do(page.Back{})
}
