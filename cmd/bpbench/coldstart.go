package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"

	"bp/devtools/browsertest"
)

// benchColdStart starts each tool's browser on a folder that has been used before, as a profile's has.
func benchColdStart(b *bench) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Small</title><h1>A small page</h1>`)
	}))
	b.cleanup(site.Close)
	floorPort := b.freePort()
	b.configure(localProfile("work", b.freePort()), fmt.Sprintf(`%q: {"port": %d, "binary": "./recorder"}`, floorName, floorPort))
	peer := agentBrowser()
	b.cleanup(func() { _ = b.command(peer, "close").Run() })
	tools := []struct {
		name        string
		open, close func()
	}{
		{"bp", b.running(b.bpPath, "open", "-p", "work", site.URL), b.running(b.bpPath, "stop", "work")},
		{"agent-browser", b.running(peer, "--executable-path", b.browser, "--profile", b.dir+"/peer", "--args", strings.Join(browsertest.OfflineFlags, ","), "open", site.URL), b.running(peer, "close")},
	}
	var rounds []contender
	var memory []figure
	for _, tool := range tools {
		rounds = append(rounds, contender{name: tool.name, before: b.awaitNoProcesses, run: func() { tool.open(); tool.close() }})
	}
	rounds = slices.Insert(rounds, 1, b.coldFloor(floorPort, site.URL))
	report("cold start to a loaded page, then close", "ms", b.race(21, rounds...), atMostTimes(1.15, floorName))
	for _, tool := range tools {
		var samples []float64
		for range 3 {
			b.awaitNoProcesses()
			tool.open()
			time.Sleep(2 * time.Second)
			samples = append(samples, b.processesPSS())
			tool.close()
		}
		memory = append(memory, figure{tool.name, median(samples)})
	}
	report("memory 2 s after that page, PSS", "MB", memory, atMostOfPeers(0.85))
}

// coldFloor runs the browser with the very flags that bp gives it, on a folder that bp has readied.
func (b *bench) coldFloor(port int, page string) contender {
	recorder, flags := filepath.Join(b.dir, "recorder"), filepath.Join(b.dir, "flags")
	must(os.WriteFile(recorder, fmt.Appendf(nil, "#!/bin/sh\nprintf '%%s\\n' \"$@\" >'%s'\nexec '%s' \"$@\"\n", flags, b.browser), 0o700))
	b.bp("start", floorName)
	b.bp("stop", floorName)
	command := strings.Split(strings.TrimSpace(string(mustGet(os.ReadFile(flags)))), "\n")
	return contender{name: floorName, run: b.running(b.floor, append([]string{"cold", strconv.Itoa(port), page, b.browser}, command...)...), before: func() {
		b.awaitNoProcesses()
		for _, tabs := range []string{"Sessions", "Sessions_Encrypted"} { // or each start would bring back one more
			must(os.RemoveAll(filepath.Join(b.dir, "profiles", floorName, "Default", tabs)))
		}
	}}
}

// processes lists what the suite's commands left running: daemons by their
// environment, and the browser's helpers, which overwrite theirs, by ancestry.
func (b *bench) processes() (pids []int32) {
	all := mustGet(ps.Processes())
	parents, marked := map[int32]int32{}, map[int32]bool{}
	for _, process := range all {
		parents[process.Pid], _ = process.Ppid()
		environ, _ := process.Environ()
		line, _ := process.Cmdline()
		marked[process.Pid] = strings.Contains(strings.Join(environ, "\n"), "BP_HOME="+b.dir) || strings.Contains(line, "--user-data-dir="+b.dir)
	}
	for _, process := range all {
		for pid := process.Pid; pid > 1; pid = parents[pid] {
			if line, _ := process.Cmdline(); marked[pid] && line != "" {
				pids = append(pids, process.Pid)
				break
			}
		}
	}
	return pids
}

// awaitNoProcesses keeps what one tool leaves winding down out of the next one's time.
func (b *bench) awaitNoProcesses() {
	if !browsertest.Await(func() bool { return len(b.processes()) == 0 }) {
		must(fmt.Errorf("processes %v are still running", b.processes()))
	}
}

func (b *bench) processesPSS() (megabytes float64) {
	for _, pid := range b.processes() {
		rollup, _ := os.ReadFile("/proc/" + strconv.Itoa(int(pid)) + "/smaps_rollup")
		_, after, _ := strings.Cut(string(rollup), "\nPss:")
		var kilobytes float64
		_, _ = fmt.Sscan(after, &kilobytes)
		megabytes += kilobytes / 1024
	}
	return megabytes
}
