package monitor_test

import (
	"strings"

	"bp/devtools/monitor"
)

func testConsole(x *tab) {
	x.serve("/frame", "text/html", `<script>console.info("in frame"); frameFault()</script>`)
	x.serve("/worker.js", "text/javascript", `console.warn("in worker"); Promise.reject(new Error("worker rejected")); workerFault()`)
	x.show("/page", `<iframe src="OTHER/frame"></iframe><img src="/broken"><script>
		console.log("plain \x1b[2J\nerror   forged", "https://a.test/?access_token=hunter2");
		new Worker("/worker.js");
		(async () => { await 0; null.late })();
		pageFault()</script>`)
	text := x.await(x.console, "info    in frame", "frameFault is not defined", "warning in worker", "worker rejected", "workerFault is not defined", "status of 500",
		"error   Uncaught ReferenceError: pageFault is not defined  ("+x.site+"/page:5)",
		"Uncaught (in promise) TypeError: Cannot read properties of null (reading 'late')  ("+x.site+"/page:4)",
		`plain \x1b[2J`)
	for part, count := range map[string]int{"in worker": 1, "workerFault is not": 1, "worker rejected": 1, "hunter2": 0, "\nerror   forged": 0, "bp:uncaught": 0} {
		x.wantCount(text, part, count)
	}
	x.wantCount(lines(x.Console(x.ctx, monitor.ConsoleOptions{ErrorsOnly: true, Clear: true}).Messages), "in frame", 0)
	x.eval(`console.log("%cuser %s:", "color: red", "ann", {id: 7, tags: ["a"], password: "hunter2"})`)
	if got, want := x.console(), `log     user ann: {"id": 7, "tags": ["a"], "password": "***"}`+"\n"; got != want {
		x.Errorf("after a clear, got %q, want %q", got, want)
	}
	x.show("/next", "")
	x.wantCount(x.console(), "user", 0)
}

func testConsoleFromBefore(x *tab) {
	x.show("/page", `<script>console.log("early"); earlyFault()</script>`)
	x.restart()
	text := x.await(x.console, "early", "earlyFault is not defined")
	x.wantCount(text, "earlyFault is not defined", 1)
	if !x.Requests(x.ctx, monitor.RequestFilter{}).Partial {
		x.Error("the list of requests does not say that it began late")
	}
}

// detector notes whatever runs its code unasked, as the checks on sign-in pages do.
const detector = `<script>
	const seen = new Set();
	Error.prepareStackTrace = () => { seen.add("prepareStackTrace"); return "" };
	const trap = () => new Proxy({}, new Proxy({}, { get(_, name) { seen.add("proxy " + name) } }));
	function probe(say) {
		let reads = 0;
		class Odd extends Error { get name() { if (++reads > 1) seen.add("name"); return "Odd" } }
		say(new Error("a")); say(new Odd("b")); say({ a: 1 });
		Promise.reject(new Error("c")); Promise.reject(trap());
		setTimeout(() => { throw new Error("last") });
	}
</script>`

func testUndetected(x *tab) {
	x.serve("/plain", "text/html", detector)
	x.serve("/form", "text/html", detector+`<input type=password>`)
	remote := strings.Replace(x.site, "127.0.0.1", "accounts.example", 1)
	for _, page := range [][2]string{{x.site + "/plain", "debug"}, {x.site + "/form", "error"}, {remote + "/plain", "error"}} {
		x.check(x.navigate(page[0]))
		action := x.BeginAction(x.ctx)
		x.eval("probe(console." + page[1] + ")")
		x.await(x.console, "Uncaught Error: last")
		action.Report(x.ctx, allowAll)
		x.wantEval("[...seen]", "")
		if !x.Console(x.ctx, monitor.ConsoleOptions{}).Partial {
			x.Errorf("the console of %s does not say that it could show more", page[0])
		}
	}
	// The detector does work.
	x.wantCount(lines(x.Console(x.ctx, monitor.ConsoleOptions{Inspect: true}).Messages), `{"a": 1}`, 1)
	x.wantEval(`seen.has("prepareStackTrace")`, "true")
}

func testFlood(x *tab) {
	x.show("/page", `<script>firstFault()</script>`)
	x.eval(`fetch("/broken")`)
	x.eval(`{ length: 3000, ...Array.from({ length: 3000 }, (_, i) => console.log("line", i, "x".repeat(i % 100 ? 1 : 100000))) }.length`)
	x.await(x.console, "line 2999")
	console := x.Console(x.ctx, monitor.ConsoleOptions{})
	if text := lines(console.Messages); len(console.Messages) != 1000 || console.Dropped != 2002 || len(text) > 200_000 || !strings.Contains(text, "firstFault") {
		x.Errorf("kept %d messages of %d bytes, starting with %v, and dropped %d", len(console.Messages), len(text), console.Messages[0], console.Dropped)
	}
}
