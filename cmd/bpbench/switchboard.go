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

//go:embed switchboard.js
var playwrightScript []byte

func benchSwitchboard(b *bench) {
	b.configure(localProfile("work", b.freePort()))
	b.bp("switch", "work")
	b.cleanup(func() { _ = b.command(b.bpPath, "serve", "--stop").Run() })
	direct, relayed := mustGet(devtools.Parse(b.bp("cdp-url"))), mustGet(devtools.Parse(b.bp("cdp-url", "--follow")))
	file, running := mustGet(switchboard.Open(mustGet(config.Locate(b.dir, "")), nil)).Server()
	if !running {
		must(errors.New("the switchboard is not running"))
	}
	server := &ps.Process{Pid: int32(file.Process.PID)}
	reportIdle("new", server)

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input id=typed><button onclick="shown.value = typed.value">Copy</button><output id=shown></output>`)
	}))
	b.cleanup(site.Close)
	script := filepath.Join(b.dir, "script.js")
	must(os.WriteFile(script, playwrightScript, 0o600))
	const directName = "direct"
	report("Playwright through the switchboard", "ms", b.race(15,
		contender{name: "bp", run: b.running(node(), script, relayed.URL(), site.URL)},
		contender{name: directName, run: b.running(node(), script, direct.URL(), site.URL)}), atMostTimes(1.1, directName))

	const clients = 200
	report("switchboard clients at once", "served", []figure{{"bp", b.serveAtOnce(relayed, clients)}}, atLeast(clients))
	reportIdle("after that", server)
}

// reportIdle watches a switchboard that has had a moment to settle.
func reportIdle(when string, server *ps.Process) {
	const watched = 10 * time.Second
	time.Sleep(3 * time.Second)
	before := cpuSeconds(server)
	time.Sleep(watched)
	report("idle switchboard, "+when, "% CPU", []figure{{"bp", 100 * (cpuSeconds(server) - before) / watched.Seconds()}}, atMost(0.15))
	memory := []figure{{"bp", float64(mustGet(server.MemoryInfo()).RSS) / 1e6}}
	var size, resident, mapped int
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", server.Pid))
	if _, err := fmt.Sscan(string(pages), &size, &resident, &mapped); err == nil {
		memory = append(memory, figure{"of which its executable", float64(mapped*os.Getpagesize()) / 1e6})
	}
	report("idle switchboard, "+when, "MB RSS", memory, atMost(20))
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
			}
			working.Done()
			working.Wait()
		})
	}
	finished.Wait()
	return float64(served.Load())
}
