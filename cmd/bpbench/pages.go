package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/devtools/browsertest/toolbox"
)

// pageForm counts its clicks and follows its field, so that each row can check that the work was done.
const pageForm = `<!doctype html><title>Form</title><h1>Sign up</h1>
<label>Name <input id=who oninput="typed = value"></label> <label>Plan <select><option>Free<option>Team</select></label>
<label><input type=checkbox> Remember me</label> <button id=go onclick="clicks++">Continue</button> <a href=/form>Help</a>
<script>var clicks = 0, typed = ""</script>`

// pageControls has something for every page command.
const pageControls = `<input id=who> <button id=go>Continue</button> <input id=file type=file> <a id=get href=/form download=form.txt>Get</a>
<span id=card draggable=true>Card</span> <span id=bin ondragover="event.preventDefault()">Dropped here</span><div style="height: 200vh"></div>`

// pageTool is a command line that drives a browser of its own, so that each works in a front tab.
type pageTool struct {
	name  string
	first []string            // the program and its fixed arguments
	verbs map[string][]string // where it spells a verb otherwise
	ref   *regexp.Regexp      // finds the target on a line of its snapshot
}

type pageBench struct {
	*bench
	site  string
	tools []pageTool // bp, the floor, then the peers
}

func benchPages(b *bench) {
	p := &pageBench{bench: b, site: servePages(b)}
	p.startTools()
	p.actions()
	p.batch()
	p.task() // before the largest page, which the peers are spared and whose garbage lingers
	p.snapshots()
}

func servePages(b *bench) string {
	const docs = "/usr/share/doc/python3.11/html"
	largest := mustGet(os.ReadFile(docs + "/library/stdtypes.html"))
	start, end := bytes.Index(largest, []byte(`<section id="built-in-types"`)), bytes.LastIndex(largest, []byte("</section>"))+len("</section>")
	tenfold := slices.Concat(largest[:start], bytes.Repeat(largest[start:end], 10), largest[end:])
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(docs)))
	mux.HandleFunc("/form", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, pageForm) })
	mux.HandleFunc("/library/tenfold.html", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(tenfold) })
	index := mustGet(os.ReadFile(docs + "/genindex-all.html"))
	mux.HandleFunc("/controls", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", pageControls) })
	mux.HandleFunc("/controls-and-index.html", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(bytes.Replace(index, []byte(`<h1 id="index">`), []byte(pageControls+"<h1>"), 1))
	})
	mux.HandleFunc("/many-requests", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html>")
		for i := range 100 {
			fmt.Fprintf(w, `<img src="/piece?%d">`, i)
		}
	})
	mux.HandleFunc("/piece", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		http.ServeFile(w, r, docs+"/_static/py.png")
	})
	server := httptest.NewServer(mux)
	b.cleanup(server.Close)
	return server.URL
}

func (p *pageBench) startTools() {
	names, ports := []string{"bp", "floor", "agent", "playwright"}, map[string]string{}
	var profiles []string
	for _, name := range names {
		port := p.freePort()
		ports[name] = strconv.Itoa(port)
		if name == "bp" {
			profiles = append(profiles, localProfile(name, port))
		} else {
			profiles = append(profiles, openProfile(name, port))
		}
	}
	p.configure(profiles...)
	for _, name := range names[1:] {
		p.startUnkept(name)
	}
	p.bp("open", "-p", "bp", devtools.BlankPage)
	p.bp("switch", "bp")
	floorTab := mustGet(devtools.Local(mustGet(strconv.Atoi(ports["floor"]))).Tabs(p.ctx))[0].ID
	floorVerbs := map[string][]string{}
	for _, verb := range strings.Fields("eval fill click follow open screenshot snapshot") {
		floorVerbs[verb] = []string{verb, ports["floor"], floorTab}
	}
	peerRef := regexp.MustCompile(`ref=(\w+)`)
	p.tools = []pageTool{
		{"bp", []string{p.bpPath}, map[string][]string{"snapshot": {"snapshot", "--full"}, "fill": {"fill", "-q"}, "click": {"click", "-q"}, "open": {"open", "-q"}, "batch": {"batch", "-q"}}, regexp.MustCompile(`(@e\d+)$`)},
		{floorName, []string{p.floor}, floorVerbs, nil},
		{"agent-browser", []string{agentBrowser()}, nil, peerRef},
		{"Playwright CLI", []string{node(), filepath.Join(toolbox.Modules, ".bin", "playwright-cli"), "-s=" + filepath.Base(p.dir)},
			map[string][]string{"open": {"goto"}, "screenshot": {"screenshot", "--filename"}}, peerRef},
	}
	p.do(p.tools[2], "connect", ports["agent"])
	p.cleanup(func() { _ = p.command(agentBrowser(), "close").Run() })
	p.do(p.tools[3], "attach", "--cdp=http://127.0.0.1:"+ports["playwright"])
	p.cleanup(func() { _ = p.command(node(), append(p.tools[3].first[1:], "detach")...).Run() })
}

func (p *pageBench) do(tool pageTool, verb string, args ...string) string {
	spelled := tool.verbs[verb]
	if spelled == nil {
		spelled = []string{verb}
	}
	return p.output(tool.first[0], slices.Concat(tool.first[1:], spelled, args)...)
}

func (p *pageBench) expect(tool pageTool, printed, want string) {
	if !strings.Contains(printed, want) {
		must(fmt.Errorf("%s printed no %q in %.300q", tool.name, want, printed))
	}
}

func (p *pageBench) openInAll(path string) {
	for _, tool := range p.tools {
		p.do(tool, "open", p.site+path)
	}
}

// raceTools gives Playwright CLI, which takes a hundred times longer on small work, a short race of its own.
func (p *pageBench) raceTools(rounds int, run func(tool pageTool)) []figure {
	var contenders []contender
	for _, tool := range p.tools {
		contenders = append(contenders, contender{name: tool.name, run: func() { run(tool) }})
	}
	return append(p.race(rounds, contenders[:3]...), p.race(5, contenders[3])...)
}

func (p *pageBench) actions() {
	p.openInAll("/form")
	report("eval", "ms", p.raceTools(200, func(tool pageTool) { p.expect(tool, p.do(tool, "eval", "document.title"), "Form") }), noSlowerThanPeer())
	done := map[string]int{}
	report("fill -q", "ms", p.raceTools(200, func(tool pageTool) {
		done[tool.name]++
		p.do(tool, "fill", "#who", "Ann"+strconv.Itoa(done[tool.name]))
	}), noSlowerThanPeer())
	clicks := map[string]int{}
	report("click -q", "ms", p.raceTools(200, func(tool pageTool) {
		clicks[tool.name]++
		p.do(tool, "click", "#go")
	}), noSlowerThanPeer())
	for _, tool := range p.tools {
		p.expect(tool, p.do(tool, "eval", `typed + "/" + clicks + "/"`), fmt.Sprintf("Ann%d/%d/", done[tool.name], clicks[tool.name]))
	}
	report("screenshot", "ms", p.raceTools(40, func(tool pageTool) { p.do(tool, "screenshot", filepath.Join(p.dir, "shot.png")) }), nearFloor())
	report("open a small page", "ms", p.raceTools(40, func(tool pageTool) { p.do(tool, "open", p.site+"/form") }), nearFloor())
}

// batch runs five fills and five clicks in one command.
func (p *pageBench) batch() {
	var steps []string
	for i := range 5 {
		steps = append(steps, fmt.Sprint("fill #who Ann", i), "click #go")
	}
	var contenders []contender
	runs := map[string]int{}
	tools := []pageTool{p.tools[0], p.tools[2]}
	for _, tool := range tools {
		p.do(tool, "open", p.site+"/form")
		contenders = append(contenders, contender{name: tool.name, run: func() {
			runs[tool.name]++
			p.do(tool, "batch", steps...)
		}})
	}
	report("ten actions in a batch", "ms", p.race(60, contenders...), fasterThanPeers(2))
	for _, tool := range tools {
		p.expect(tool, p.do(tool, "eval", `typed + "/" + clicks + "/"`), fmt.Sprintf("Ann4/%d/", 5*runs[tool.name]))
	}
}

// raceSnapshots times whole snapshots, of a page that has just loaded if fresh, and returns their sizes too.
func (p *pageBench) raceSnapshots(tools []pageTool, path string, rounds int, fresh bool) (times, sizes []figure) {
	sizes = make([]figure, len(tools))
	var contenders []contender
	for i, tool := range tools {
		load := func() {
			p.do(tool, "open", p.site+path)
			p.do(tool, "screenshot", filepath.Join(p.dir, "shot.png")) // by then the browser has finished drawing it
		}
		entry := contender{name: tool.name, run: func() {
			printed := p.do(tool, "snapshot")
			p.expect(tool, printed, "Please donate") // the page's last words
			sizes[i] = figure{tool.name, float64(len(printed)) / 1000}
		}}
		if load(); fresh {
			entry.before = load
		}
		contenders = append(contenders, entry)
	}
	return p.race(rounds, contenders...), sizes
}

func (p *pageBench) snapshots() {
	p.openInAll("/form")
	report("snapshot, small form", "ms", p.raceTools(100, func(tool pageTool) { p.expect(tool, p.do(tool, "snapshot"), "Continue") }))
	times, sizes := p.raceSnapshots(p.tools, "/library/json.html", 9, false)
	report("snapshot, 108 KB page", "ms", times)
	report("snapshot, 108 KB page", "KB", sizes)
	var largest figure
	for _, page := range []string{"os", "stdtypes"} {
		times, sizes = p.raceSnapshots(p.tools, "/library/"+page+".html", 7, false)
		report("snapshot, "+page+".html", "ms", times, fasterThanPeers(15))
		report("snapshot, "+page+".html", "KB", sizes, atMostOfPeers(0.4))
		largest = figure{"stdtypes.html", times[0].value}
	}
	times, _ = p.raceSnapshots(p.tools, "/library/stdtypes.html", 5, true)
	report("first snapshot, stdtypes.html", "ms", times, fasterThanPeers(10))
	times, _ = p.raceSnapshots(p.tools[:2], "/library/tenfold.html", 3, false)
	report("snapshot, ten times stdtypes.html", "ms", append(times, largest), atMostTimes(12, largest.name))
}

// task reads a page, fills its search box, follows a link and reads the next page, all through refs.
func (p *pageBench) task() {
	var contenders []contender
	for _, tool := range p.tools {
		contenders = append(contenders, contender{name: tool.name, run: func() {
			p.do(tool, "open", p.site+"/library/json.html")
			snapshot := p.do(tool, "snapshot")
			if tool.name == floorName { // it has no refs
				p.do(tool, "fill", ".related input[name=q]", "pickle")
				p.do(tool, "follow", "a[accesskey=N]")
			} else {
				p.do(tool, "fill", tool.target(snapshot, `textbox "Quick search"`), "pickle")
				p.do(tool, "click", tool.target(snapshot, `link "next"`))
			}
			if tool.name == "agent-browser" { // its click does not wait for the page
				p.do(tool, "wait", "#module-mailbox")
			}
			p.expect(tool, p.do(tool, "snapshot"), "MMDFMessage")
		}})
	}
	report("whole task", "ms", p.race(25, contenders...), fasterThanPeers(2))
}

func (tool pageTool) target(snapshot, item string) string {
	for line := range strings.Lines(snapshot) {
		if ref := tool.ref.FindStringSubmatch(strings.TrimSpace(line)); ref != nil && strings.Contains(line, item) {
			return ref[1]
		}
	}
	must(fmt.Errorf("%s's snapshot has no %s", tool.name, item))
	return ""
}
