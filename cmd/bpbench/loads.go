package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"bp/devtools"
)

// benchLoads times one page's load, by the same raw calls, in a tab that is recorded, in a browser with "allow", and with neither.
func benchLoads(b *bench) {
	site := servePages(b)
	const neither = "neither"
	ports := map[string]int{"recorded": b.freePort(), "allow": b.freePort(), neither: b.freePort()}
	b.configure(localProfile("recorded", ports["recorded"]), localProfile(neither, ports[neither]),
		fmt.Sprintf(`"allow": {"port": %d, "allow": ["127.0.0.1"]}`, ports["allow"]))
	b.bp("-p", "recorded", "open", site+"/form") // a session's tab is recorded
	b.bp("start", "allow")
	b.bp("start", neither)
	for _, page := range []string{"/library/json.html", "/many-requests"} {
		var contenders []contender
		for _, name := range []string{"recorded", "allow", neither} {
			tab := mustGet(devtools.Local(ports[name]).Tabs(b.ctx))[0].ID
			contenders = append(contenders, contender{name: name, run: b.running(b.floor, "open", strconv.Itoa(ports[name]), tab, site+page)})
		}
		figures := b.race(41, contenders...)
		for _, way := range figures[:2] {
			report("loading "+page, "ms", []figure{way, figures[2]}, atMostTimes(1.1, neither))
		}
	}
	if requests := b.bp("-p", "recorded", "network"); !strings.Contains(requests, "/piece") {
		must(fmt.Errorf("nothing was recorded: %.300s", requests))
	}
}

// benchClone times a clone of a running profile up to a page that shows its login, beside a cold start to that page.
func benchClone(b *bench) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", MaxAge: 86400})
			fmt.Fprint(w, `<script>localStorage.token = "t"</script>`)
		}
		fmt.Fprintf(w, "<title>%s</title>", r.Header.Get("Cookie"))
	}))
	b.cleanup(site.Close)
	b.configure(localProfile("work", b.freePort()), localProfile("cold", b.freePort()))
	for _, name := range []string{"work", "cold"} {
		b.bp("-p", name, "open", site.URL+"/login")
	}
	openSignedIn := func(name string) {
		if page := b.bp("-p", name, "--json", "open", site.URL); !strings.Contains(page, "user=ada") {
			must(fmt.Errorf("%s is not signed in: %s", name, page))
		}
	}
	const coldStart = "a cold start"
	port := strconv.Itoa(b.freePort())
	stopBoth := func() {
		_ = b.command(b.bpPath, "stop", "copy").Run() // in the first round there is none
		_ = b.command(b.bpPath, "remove", "copy", "--purge", "--yes").Run()
		b.bp("stop", "cold")
	}
	report("clone --site, to a signed-in page", "ms", b.race(11,
		contender{name: "bp", before: stopBoth, run: func() {
			b.bp("clone", "work", "copy", "--site", "127.0.0.1", "--port", port)
			openSignedIn("copy")
		}},
		contender{name: coldStart, before: stopBoth, run: func() { openSignedIn("cold") }}), atMostTimes(2, coldStart))
}
