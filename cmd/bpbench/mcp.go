package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// benchMCP times calls as a client sees them, all through one client library.
func benchMCP(b *bench) {
	site := servePages(b)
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
	report("MCP tool list", "bytes", sizes, atMost(12_000))

	row("navigate, small page", 15, func(s *mcpServer) { s.call(s.navigate(site + "/form")) })
	row("evaluate", 25, func(s *mcpServer) { s.expect(s.call(s.evaluate("document.title.toUpperCase()")), "FORM") }, fasterThanPeers(10))
	buttons, clicks := map[*mcpServer]string{}, map[*mcpServer]int{}
	row("snapshot, small form", 30, func(s *mcpServer) { s.expect(s.call(s.snapshot()), `button "Continue"`) })
	for _, s := range servers {
		buttons[s] = s.ref(s.call(s.snapshot()), `button "Continue"`)
	}
	row("click", 25, func(s *mcpServer) { s.call(s.click(buttons[s])); clicks[s]++ }, fasterThanPeers(3))
	for _, s := range servers {
		s.expect(s.call(s.evaluate(`clicks + " clicks"`)), fmt.Sprint(clicks[s], " clicks"))
	}

	for _, large := range []struct {
		size, path string
		targets    []target
	}{{"108 KB", "/library/json.html", nil}, {"707 KB", "/library/stdtypes.html", []target{fasterThanPeers(10)}}} {
		for _, s := range servers {
			s.call(s.navigate(site + large.path))
		}
		row("whole snapshot, "+large.size+" page", 7, func(s *mcpServer) { s.expect(s.call(s.snapshot()), "Found a bug") }, large.targets...)
	}

	row("whole task", 25, func(s *mcpServer) {
		s.call(s.navigate(site + "/library/json.html"))
		page := s.call(s.snapshot())
		s.call(s.fill(s.ref(page, `textbox "Quick search"`), "pickle"))
		s.call(s.click(s.ref(page, `link "next"`))) // Playwright MCP gives no name to a link that holds code
		// A server that does not wait for the new page is asked again, as an agent would.
		const landed = "MaildirMessage"
		for tries := 0; tries < 20 && !strings.Contains(page, landed); tries++ {
			page = s.call(s.snapshot())
		}
		s.expect(page, landed)
	}, fasterThanPeers(2))
}
