package main

import (
	"bytes"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/creack/pty"
	"github.com/shirou/gopsutil/v4/process"

	"bp/switchboard"
	"bp/tui/tuitest"
)

// benchTUI shows 100 profiles: one with 1,000 tabs, one mute, and the rest stopped.
func benchTUI(b *bench) {
	crowded := httptest.NewServer(tuitest.BrowserWithTabs(1000))
	b.cleanup(crowded.Close)
	mute := mustGet(net.Listen("tcp", "127.0.0.1:0")) // the kernel accepts, and nobody answers
	b.cleanup(func() { _ = mute.Close() })
	profiles := []string{fmt.Sprintf(`"crowded": {"url": %q}`, crowded.URL), fmt.Sprintf(`"mute": {"url": "http://%s"}`, mute.Addr())}
	for i := range 98 {
		profiles = append(profiles, localProfile("p"+strconv.Itoa(i), b.freePort()))
	}
	b.configure(profiles...)

	var shown *screen
	closeShown := func() { shown.close() }
	b.cleanup(closeShown)
	const deadline = "one probe deadline"
	figures := b.race(30, contender{name: "bp", before: closeShown, run: func() { shown = b.openTUI("q\x1b[0m quit") }})
	report("TUI first frame, 100 profiles", "ms", append(figures, figure{deadline, milliseconds(switchboard.ListTimeout)}), atMost(50))

	// Two frames at 60 Hz: the screen is painted on a tick, so a key may wait for one.
	const instant = 33
	keys := func(work string, there, back func()) {
		pause := 0
		report(work, "ms", b.race(100, contender{name: "bp", run: there, before: func() {
			back()
			pause = (pause + 7) % 17 // so that keys fall all over the tick
			time.Sleep(time.Duration(pause) * time.Millisecond)
		}}), atMost(instant))
	}
	press := func(key, expected string) func() { return func() { shown.press(key, expected) } }
	shown.press("j", "Tabs in mute")
	keys("TUI key, onto a mute remote", press("j", "Tabs in mute"), press("k", "Tab 0 "))
	shown.press("klj", " 2 of 1000 ")
	keys("TUI key, among 1,000 tabs", press("j", " 2 of 1000 "), press("k", " 1 of 1000 "))
	shown.press("/tab 777", " 1 of 1 ")
	keys("TUI key, filtering 1,000 tabs", press("7", " 1 of 1 "), press("\x7f", " 1 of 19 "))
	report("TUI idle, 100 profiles, 1,000 tabs", "% CPU", []figure{{"bp", shown.idleCPU(b.scale)}}, atMost(2))
	shown.close()

	b.configure(localProfile("work", b.freePort()), localProfile("home", b.freePort()), localProfile("crawl", b.freePort()))
	b.bp("switch", "work")
	shown = b.openTUI("about:blank")
	report("TUI idle, 3 profiles", "% CPU", []figure{{"bp", shown.idleCPU(b.scale)}}, atMost(1))
	small := b.timeVerbs(shown)
	shown.close()

	b.bp("stop", "work")
	b.configure(append([]string{localProfile("work", b.freePort())}, profiles...)...)
	b.bp("switch", "work")
	shown = b.openTUI("about:blank")
	for i, large := range b.timeVerbs(shown) {
		report("TUI "+large.name, "ms", []figure{{"3 profiles", small[i].value}, {"101 profiles", large.value}})
	}
}

// timeVerbs times each verb on the selected profile, from its last key to its message.
func (b *bench) timeVerbs(shown *screen) (figures []figure) {
	type press struct{ keys, expected string }
	open := press{"o\r", "Opened a tab"}
	askToStop, stop := press{"x", "Stop work?"}, press{"y", "Stopped work"}
	// Only a line that changes is drawn again, so each round starts from another message.
	afresh := []press{{"hd", "Disconnected"}, {"\r", "Switched to"}}
	for _, verb := range []struct {
		name  string
		ready []press
		timed press
	}{
		{"switch", afresh[:1], afresh[1]},
		{"open a tab", nil, open},
		{"activate a tab", nil, press{"l\r", "Brought to"}},
		{"close a tab", []press{open}, press{"lx", "Closed:"}},
		{"restart", []press{{"r", "Restart work?"}}, press{"y", "Restarted work"}},
		{"stop", []press{askToStop}, stop},
		{"start", []press{askToStop, stop}, press{"s", "work is running"}},
	} {
		ready := func() {
			for _, p := range slices.Concat(afresh, verb.ready) {
				shown.press(p.keys, p.expected)
			}
		}
		figures = append(figures, b.race(7, contender{name: verb.name, before: ready, run: func() { shown.press(verb.timed.keys, verb.timed.expected) }})...)
	}
	return figures
}

// screen is bp on a terminal of 200x50, of which only the bytes are read.
type screen struct {
	cmd      *exec.Cmd
	terminal *os.File
	output   chan []byte
}

func (b *bench) openTUI(expected string) *screen {
	s := &screen{cmd: b.command(b.bpPath), output: make(chan []byte, 4096)}
	s.cmd.Env = append(s.cmd.Env, "TERM=xterm-256color")
	s.terminal = mustGet(pty.StartWithSize(s.cmd, &pty.Winsize{Cols: 200, Rows: 50}))
	go func() {
		for {
			chunk := make([]byte, 8192)
			n, err := s.terminal.Read(chunk)
			if err != nil {
				return
			}
			s.output <- chunk[:n]
		}
	}()
	s.press("", expected)
	return s
}

// press returns once the terminal has been sent the expected text.
func (s *screen) press(keys, expected string) {
	mustGet(s.terminal.WriteString(keys))
	giveUp := time.After(20 * time.Second)
	for seen := []byte{}; !bytes.Contains(seen, []byte(expected)); {
		select {
		case chunk := <-s.output:
			seen = append(seen, chunk...)
		case <-giveUp:
			must(fmt.Errorf("%q did not bring %q to the screen", keys, expected))
		}
	}
}

func (s *screen) idleCPU(scale float64) float64 {
	bp := mustGet(process.NewProcess(int32(s.cmd.Process.Pid)))
	return mustGet(bp.Percent(time.Duration(max(5, 20*scale)) * time.Second))
}

func (s *screen) close() {
	if s != nil && s.cmd.ProcessState == nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		_ = s.terminal.Close()
	}
}
