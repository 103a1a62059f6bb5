package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

// benchMCP times calls as a client sees them, all through one client library.
func benchMCP(b *bench) {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("/usr/share/doc/python3.11/html")))
	mux.HandleFunc("/form", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Small form</title><h1>Order</h1><label>Name <input></label> <label><input type="checkbox"> Gift</label>
			<button onclick="clicks.value++">Add</button> <output id="clicks">0</output>`)
	})
	site := httptest.NewServer(mux)
	b.cleanup(site.Close)
	servers := b.mcpServers()
	row := func(work string, rounds int, step func(*mcpServer), targets ...target) {
		var contenders []contender
		for _, s := range servers {
			contenders = append(contenders, contender{name: s.name, run: func() { step(s) }})
		}
		report("MCP "+work, "ms", b.race(rounds, contenders...), targets...)
	}

	var starts []contender
	sizes := make([]figure, len(servers))
	for i, s := range servers {
		b.cleanup(s.close)
		starts = append(starts, contender{name: s.name, before: s.close, run: func() {
			sizes[i] = figure{s.name, float64(len(mustGet(json.Marshal(s.connect()))))}
		}})
	}
	report("MCP server start, to its tool list", "ms", b.race(7, starts...))
	report("MCP tool list", "bytes", sizes, atMost(10_000), atMostOfPeers(0.5))

	row("navigate, small page", 15, func(s *mcpServer) { s.call(s.navigate(site.URL + "/form")) })
	row("evaluate", 15, func(s *mcpServer) { s.expect(s.call(s.evaluate("document.title.toUpperCase()")), "SMALL FORM") }, fasterThanPeers(3))
	buttons, clicks := map[*mcpServer]string{}, map[*mcpServer]int{}
	row("snapshot, small form", 30, func(s *mcpServer) { s.expect(s.call(s.snapshot()), `button "Add"`) })
	for _, s := range servers {
		buttons[s] = s.ref(s.call(s.snapshot()), `button "Add"`)
	}
	row("click", 15, func(s *mcpServer) { s.call(s.click(buttons[s])); clicks[s]++ }, fasterThanPeers(3))
	for _, s := range servers {
		s.expect(s.call(s.evaluate(`clicks.value + " clicks"`)), fmt.Sprint(clicks[s], " clicks"))
	}

	for _, large := range []struct{ size, path string }{{"108 KB", "/library/json.html"}, {"707 KB", "/library/stdtypes.html"}} {
		for _, s := range servers {
			s.call(s.navigate(site.URL + large.path))
		}
		row("whole snapshot, "+large.size+" page", 7, func(s *mcpServer) { s.expect(s.call(s.snapshot()), "Found a bug") }, fasterThanPeers(3))
	}

	row("task: open, read, fill, click, read", 7, func(s *mcpServer) {
		s.call(s.navigate(site.URL + "/library/json.html"))
		page := s.call(s.snapshot())
		s.call(s.fill(s.ref(page, `textbox "Quick search"`), "pickle"))
		s.call(s.click(s.ref(page, `link "next"`)))
		// A server that does not wait for the new page is asked again, as an agent would.
		const landed = "MaildirMessage"
		for tries := 0; tries < 20 && !strings.Contains(page, landed); tries++ {
			page = s.call(s.snapshot())
		}
		s.expect(page, landed)
	}, fasterThanPeers(2))
}
