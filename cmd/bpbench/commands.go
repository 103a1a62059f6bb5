package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// step is one command, as the command line and MCP spell it. $SITE and
// $PAGE stand for addresses, $TAB for the tab just opened and $N for a new number.
type step struct {
	line string
	tool string // "" if MCP has none
	args arguments
	// ready is run, untimed, before each round.
	ready *step
	// rest is a wait after it, for what it has set off.
	rest  time.Duration
	says  string // what its reply must hold, where success alone proves nothing
	local bool   // a remote profile cannot do it
}

// pageSteps work on pageControls, in this order.
func pageSteps() []step {
	open := step{line: "open $PAGE", tool: "navigate", args: arguments{"url": "$PAGE"}}
	away := step{line: "open $SITE/form", tool: "navigate", args: arguments{"url": "$SITE/form"}, ready: &open}
	back := step{line: "back", tool: "navigate", args: arguments{"go": "back"}, ready: &away}
	top := step{line: "scroll top", tool: "mouse", args: arguments{"action": "scroll", "direction": "top"}}
	return []step{
		open,
		{line: "forward", tool: "navigate", args: arguments{"go": "forward"}, ready: &back},
		back,
		{line: "reload", tool: "navigate", args: arguments{"go": "reload"}},
		{line: "snapshot", tool: "page_snapshot"},
		{line: "find Dropped", tool: "page_snapshot", args: arguments{"find": "Dropped"}},
		{line: "text", tool: "page_snapshot", args: arguments{"plain": true}},
		{line: "eval document.title", tool: "evaluate", args: arguments{"script": "document.title"}},
		{line: "click #go", tool: "click", args: arguments{"selector": "#go"}},
		{line: "fill #who Ann", tool: "type_text", args: arguments{"selector": "#who", "text": "Ann"}},
		{line: "type more", tool: "type_text", args: arguments{"how": "type", "text": "more"}},
		{line: "paste more", tool: "type_text", args: arguments{"how": "paste", "text": "more"}},
		{line: "press a", tool: "press_key", args: arguments{"key": "a"}},
		{line: "hover #go", tool: "mouse", args: arguments{"action": "hover", "selector": "#go"}},
		{line: "drag #card #bin", tool: "mouse", args: arguments{"action": "drag", "selector": "#card", "to": "#bin"}},
		{line: "upload #file upload.txt", tool: "upload", args: arguments{"selector": "#file", "paths": []string{"upload.txt"}}},
		{line: "download #get got.txt", tool: "save_file", args: arguments{"what": "download", "selector": "#get", "path": "got.txt"}, local: true},
		{line: "wait --text Dropped", tool: "wait_for", args: arguments{"text": "Dropped"}},
		{line: "screenshot shot.png", tool: "screenshot"},
		{line: "scroll down", tool: "mouse", args: arguments{"action": "scroll", "direction": "down"}, ready: &top},
		{line: "screenshot shot.png --annotate"},
		{line: "console", tool: "console"},
		{line: "network", tool: "network"},
		{line: "cookies"},
		{line: "mock */never --status 500", tool: "emulate", args: arguments{"mock": "*/never", "status": 500}},
		{line: "emulate --color-scheme light", tool: "emulate", args: arguments{"color_scheme": "light"}},
		{line: "grant geolocation"},
		{line: "pdf page.pdf", tool: "save_file", args: arguments{"what": "pdf", "path": "page.pdf"}},
	}
}

// profileSteps work on the profiles "work", which runs, and "spare", which does not.
func profileSteps() []step {
	openTab := step{line: "open-tab $SITE/form", tool: "tabs", args: arguments{"action": "open", "url": "$SITE/form"}}
	blankTab := step{line: "open-tab about:blank", tool: "tabs", args: arguments{"action": "open", "url": "about:blank"}}
	const laterDialog = "void(setTimeout(confirm,100))"
	raise := step{line: "eval " + laterDialog, tool: "evaluate", args: arguments{"script": laterDialog}, rest: 300 * time.Millisecond, ready: &blankTab} // only the front tab may show one
	start, stop := step{line: "start spare"}, step{line: "stop spare"}
	add, remove := step{line: "add added"}, step{line: "remove added"}
	return []step{
		{line: "list", tool: "browser_profile"},
		{line: "status", tool: "browser_status"},
		{line: "tabs --all", tool: "tabs", args: arguments{"all": true}},
		{line: "current"},
		{line: "clients"},
		{line: "log"},
		{line: "accounts"},
		{line: "version"},
		{line: "env"},
		{line: "exec -- true"},
		{line: "cdp-url --follow"},
		{line: "disconnect", ready: &step{line: "switch work"}},
		{line: "switch work", tool: "browser_profile", args: arguments{"name": "work"}},
		{line: "activate-tab $TAB", ready: &openTab},
		openTab,
		{line: "close-tab $TAB", tool: "tabs", args: arguments{"action": "close"}, ready: &openTab},
		{line: "dismiss --json", tool: "dialog", ready: &raise, says: "confirm"},
		{line: "health $SITE/form --expect Continue", tool: "health_check", args: arguments{"url": "$SITE/form", "expect": "Continue"}},
		{line: start.line, ready: &stop},
		{line: "restart spare"},
		{line: stop.line, ready: &start},
		{line: "clean spare", ready: &step{line: stop.line, ready: &start}},
		{line: "set spare --note spare"},
		{line: "reset --yes spare", ready: &step{line: stop.line, ready: &start}},
		{line: remove.line, ready: &add},
		{line: "add new$N"},
		{line: "config check"},
		{line: "config edit"},
		{line: "doctor"},
		{line: "__complete switch wo"},
		{line: "skill"},
		{line: "--help"},
	}
}

// benchCommands times the commands that have no peer to race, on a small and a large input.
func benchCommands(b *bench) {
	site := servePages(b)
	must(os.WriteFile(filepath.Join(b.dir, "upload.txt"), []byte("text"), 0o600))
	b.cleanup(func() { _ = b.command(b.bpPath, "serve", "--stop").Run() })
	var order []string
	rows := map[string][]figure{}
	for _, size := range []struct {
		suffix, page   string
		profiles, tabs int
	}{{"", "/controls", 0, 0}, {" large", "/controls-and-index.html", 1000, 50}} {
		c := b.commandBench(site, size.page, size.profiles)
		for i, s := range slices.Concat(pageSteps(), profileSteps()) {
			if i == len(pageSteps()) {
				c.ways = c.ways[:2]
				for range size.tabs {
					b.bp("open-tab", site+"/form")
				}
			}
			name := strings.Fields(s.line)[0]
			if name == "config" || strings.HasSuffix(s.line, "--annotate") {
				name = s.line
			}
			if rows[name] == nil {
				order = append(order, name)
			}
			for _, timed := range c.time(s) {
				rows[name] = append(rows[name], figure{timed.name + size.suffix, timed.value})
			}
		}
		c.server.close()
		b.bp("serve", "--stop")
		b.bp("stop", "--all")
	}
	for _, name := range order {
		report(name, "ms", rows[name])
	}
}

// way is an interface through which a step can be done.
type way struct {
	name string
	do   func(step) (reply string)
}

type commandBench struct {
	*bench
	server *mcpServer
	ways   []way
}

func (b *bench) commandBench(site, page string, idleProfiles int) *commandBench {
	profiles := []string{fmt.Sprintf(`"work": {"port": %d, "download_dir": "./downloads"}`, b.freePort()), localProfile("spare", b.freePort())}
	for i := range idleProfiles {
		profiles = append(profiles, localProfile("p"+strconv.Itoa(i), b.freePort()))
	}
	b.configure(profiles...)
	b.bp("switch", "work")
	b.bp("add", "relayed", "--url", strings.TrimSpace(b.bp("cdp-url", "--follow")))
	c := &commandBench{bench: b, server: &mcpServer{b: b, name: "bp", command: []string{b.bpPath, "mcp"}}}
	b.cleanup(c.server.close)
	c.server.connect()
	var count int
	var printed string // by the last command; after open-tab, the tab's id
	expand := func(text string) string {
		count++
		return strings.NewReplacer("$N", strconv.Itoa(count), "$SITE", site, "$PAGE", site+page, "$TAB", strings.TrimSpace(printed)).Replace(text)
	}
	c.ways = []way{
		{"CLI", func(s step) string {
			printed = b.bp(strings.Fields(expand(s.line))...)
			return printed
		}},
		{"MCP", func(s step) string {
			args := arguments{}
			for name, value := range s.args {
				if args[name] = value; name == "url" {
					args[name] = expand(fmt.Sprint(value))
				}
			}
			return c.server.call(s.tool, args)
		}},
		{"switchboard", func(s step) string {
			return b.bp(append([]string{"-p", "relayed"}, strings.Fields(expand(s.line))...)...)
		}},
	}
	return c
}

func (c *commandBench) time(s step) []figure {
	var contenders []contender
	for _, w := range c.ways {
		if w.name == "MCP" && s.tool == "" || w.name == "switchboard" && s.local {
			continue
		}
		var ready func(s *step)
		ready = func(s *step) {
			if s != nil {
				ready(s.ready)
				w.do(*s)
				time.Sleep(s.rest)
			}
		}
		contenders = append(contenders, contender{name: w.name, before: func() { ready(s.ready) }, run: func() {
			if reply := w.do(s); !strings.Contains(reply, s.says) {
				must(fmt.Errorf("%s by %s: no %q in %.300q", s.line, w.name, s.says, reply))
			}
		}})
	}
	return c.race(5, contenders...)
}
