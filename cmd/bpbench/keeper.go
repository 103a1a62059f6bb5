package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/config"
)

//go:embed playwright.js
var playwrightScript []byte

const ownPort = "Chromium's own port"

// benchKeeper times other tools through a keeper and through the switchboard, beside a browser that has neither.
func benchKeeper(b *bench) {
	openPort := b.freePort()
	b.configure(localProfile("work", b.freePort()), openProfile("open", openPort))
	b.bp("switch", "work")
	b.cleanup(func() { _ = b.command(b.bpPath, "serve", "--stop").Run() })
	kept, relayed := mustGet(devtools.Parse(b.bp("cdp-url"))), mustGet(devtools.Parse(b.bp("cdp-url", "--follow")))
	serverFile, serving := mustGet(switchboard.Open(mustGet(config.Locate(b.dir, "")), nil)).Server().Find()
	keeperFile, keeping := b.keeperDir("work").Running()
	if !serving || !keeping {
		must(errors.New("the switchboard or the keeper is not running"))
	}
	keeper, server := &ps.Process{Pid: int32(keeperFile.Process.PID)}, &ps.Process{Pid: int32(serverFile.Process.PID)}
	reportIdle("new", keeper, server)
	b.startUnkept("open")

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input id=typed><button onclick="shown.value = typed.value">Copy</button><output id=shown></output>`)
	}))
	b.cleanup(site.Close)
	script := filepath.Join(b.dir, "script.js")
	must(os.WriteFile(script, playwrightScript, 0o600))
	raceWays := func(work string, rounds int, run func(address string) func()) {
		figures := b.race(rounds,
			contender{name: "the profile's port", run: run(kept.URL())},
			contender{name: "the switchboard", run: run(relayed.URL())},
			contender{name: ownPort, run: run(devtools.Local(openPort).URL())})
		for _, way := range figures[:2] {
			report(work, "ms", []figure{way, figures[2]}, atMostTimes(1.05, ownPort))
		}
	}
	raceWays("a Playwright script", 15, func(address string) func() { return b.running(node(), script, address, site.URL) })
	raceWays("a 30 MB result in Playwright", 7, func(address string) func() { return b.running(node(), "-e", largeResultScript, address) })

	const clients, waves = 200, 5
	var served float64
	for range waves {
		served += b.serveAtOnce(relayed, clients)
	}
	report("clients, 200 at a time, through the switchboard", "served", []figure{{"bp", served}}, atLeast(clients*waves))
	reportIdle("after all that", keeper, server)
}

const largeResultScript = `(async () => {
  const browser = await require("playwright-core").chromium.connectOverCDP(process.argv[1]);
  const text = await browser.contexts()[0].pages()[0].evaluate(() => "x".repeat(30 << 20));
  if (text.length !== 30 << 20) throw new Error("the result is cut");
  await browser.close();
})()`

// reportIdle watches a keeper and a switchboard that have had a moment to settle.
func reportIdle(when string, keeper, server *ps.Process) {
	const watched = 20 * time.Second
	time.Sleep(5 * time.Second)
	processes := []*ps.Process{keeper, server}
	before := []float64{cpuSeconds(keeper), cpuSeconds(server)}
	time.Sleep(watched)
	for i, name := range []string{"idle keeper, ", "idle switchboard, "} {
		report(name+when, "% CPU", []figure{{"bp", 100 * (cpuSeconds(processes[i]) - before[i]) / watched.Seconds()}}, atMost(0.2))
		// The rest of what is resident is the executable, which all of bp's processes share.
		var size, resident, mapped int
		mustGet(fmt.Sscan(string(mustGet(os.ReadFile(fmt.Sprintf("/proc/%d/statm", processes[i].Pid)))), &size, &resident, &mapped))
		report(name+when, "MB of its own", []figure{{"bp", float64((resident-mapped)*os.Getpagesize()) / 1e6}}, atMost(10))
	}
}

// cpuSeconds prefers Linux's count in nanoseconds. Its user and system times move in steps
// of 10 ms each, which is more than an idle process uses while it is watched.
func cpuSeconds(process *ps.Process) (seconds float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process.Pid))
	for _, thread := range threads {
		var ran time.Duration
		text, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(text), &ran)
		seconds += ran.Seconds()
	}
	times := mustGet(process.Times())
	return cmp.Or(seconds, times.User+times.System)
}

// serveAtOnce counts the clients that get all their replies while all of them are connected.
func (b *bench) serveAtOnce(endpoint *devtools.Endpoint, clients int) float64 {
	var served atomic.Int32
	var connected, working, finished sync.WaitGroup
	connected.Add(clients)
	working.Add(clients)
	for range clients {
		finished.Go(func() {
			conn, err := endpoint.DialBrowser(b.ctx)
			if err == nil {
				defer conn.Close()
			}
			connected.Done()
			connected.Wait()
			for call := 0; call < 20 && err == nil; call++ {
				err = conn.Call(b.ctx, "Target.getTargets", nil, nil)
			}
			if err == nil {
				served.Add(1)
			} else {
				fmt.Fprintln(os.Stderr, "a client failed:", err)
			}
			working.Done()
			working.Wait()
		})
	}
	finished.Wait()
	return float64(served.Load())
}
