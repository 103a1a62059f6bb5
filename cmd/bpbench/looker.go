package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"bp/switchboard/looker/lookertest"
)

// benchLooker times whole commands, from opening the report to the files on
// disk. The stand-in shares the machine, and sorts its rows in the warm-up round.
func benchLooker(b *bench) {
	b.configure(localProfile("work", b.freePort()))
	b.bp("switch", "work")
	withReport := func(rows int, use func(args []string)) {
		server := lookertest.NewServer(lookertest.Report{Sources: []lookertest.Source{lookertest.Sales(rows)}})
		defer server.Close()
		use([]string{"looker", "export", server.URL, "--out", "rows", "--json"})
	}
	for _, rows := range []int{212_000, 2_000_000} {
		withReport(rows, func(args []string) {
			took := b.race(3, contender{name: "bp", run: func() {
				var exported []struct{ Rows int }
				must(json.Unmarshal([]byte(b.bp(args...)), &exported))
				if len(exported) != 1 || exported[0].Rows != rows {
					must(fmt.Errorf("exported %v of %d rows", exported, rows))
				}
			}})[0].value
			report(fmt.Sprintf("looker export of %d rows", rows), "rows/s", []figure{{"bp", float64(rows) / took * 1000}}, atLeast(100_000))
		})
	}
	var peaks []figure
	for _, rows := range []int{2_000_000, 200_000} {
		withReport(rows, func(args []string) {
			peak := median([]float64{b.peakMegabytes(args), b.peakMegabytes(args), b.peakMegabytes(args)})
			peaks = append(peaks, figure{fmt.Sprintf("%d rows", rows), peak})
		})
	}
	report("looker export, peak memory", "MB", peaks, atMostTimes(1.5, peaks[1].name))
}

// peakMegabytes samples bp's resident memory. The kernel's own figure for a
// child would count this process's memory too, from before the exec.
func (b *bench) peakMegabytes(args []string) float64 {
	cmd := b.command(b.bpPath, args...)
	must(cmd.Start())
	running := mustGet(process.NewProcess(int32(cmd.Process.Pid)))
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var peak uint64
	for {
		select {
		case err := <-ended:
			must(err)
			return float64(peak) / (1 << 20)
		case <-time.After(5 * time.Millisecond):
			if memory, err := running.MemoryInfo(); err == nil {
				peak = max(peak, memory.RSS)
			}
		}
	}
}
