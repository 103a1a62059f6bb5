package main

import (
	"fmt"
	"net"
	"strconv"

	"bp/switchboard"
)

func benchProfiles(b *bench) {
	peerPort := b.freePort()
	b.configure(localProfile("work", b.freePort()), localProfile("other", b.freePort()), openProfile("peer", peerPort))
	b.startUnkept("peer")
	b.bp("switch", "other")
	b.bp("switch", "work")
	port := strconv.Itoa(peerPort)
	peer := agentBrowser()
	b.output(peer, "connect", port)
	b.cleanup(func() { _ = b.command(peer, "close").Run() })

	version := contender{name: floorName, run: b.running(b.floor, "get", port, "/json/version")}
	report("cdp-url", "ms", b.race(300, contender{name: "bp", run: b.running(b.bpPath, "cdp-url")}, version,
		contender{name: "agent-browser", run: b.running(peer, "get", "cdp-url")}), nearFloor())
	report("switch to a running browser", "ms", b.race(300,
		contender{name: "bp", before: b.running(b.bpPath, "switch", "other"), run: b.running(b.bpPath, "switch", "work")}, version), nearFloor())
	const process = "an empty Go process"
	report("current", "ms", b.race(300, contender{name: "bp", run: b.running(b.bpPath, "current")}, contender{name: process, run: b.running(b.floor, "nothing", "0")}))
	raceTabs := func(work string) {
		report(work, "ms", b.race(300,
			contender{name: "bp", run: b.running(b.bpPath, "tabs")},
			contender{name: floorName, run: b.running(b.floor, "get", port, "/json/list")},
			contender{name: "agent-browser", run: b.running(peer, "tab", "list")}), noSlowerThanPeer())
	}
	raceTabs("tabs")
	for i := range 49 {
		page := fmt.Sprintf("data:text/html,<title>Tab %d</title>", i)
		b.bp("open-tab", page)
		b.output(peer, "tab", "new", page)
	}
	raceTabs("tabs, 50 open")
	b.bp("stop", "--all")

	benchList(b)
}

func benchList(b *bench) {
	var profiles []string
	for i := range 100 {
		name, port := "p"+strconv.Itoa(i), b.freePort()
		if i%5 != 0 {
			profiles = append(profiles, localProfile(name, port))
			continue
		}
		mute := mustGet(net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))) // the kernel accepts, and nobody answers
		b.cleanup(func() { _ = mute.Close() })
		profiles = append(profiles, fmt.Sprintf(`%q: {"host": "127.0.0.1", "port": %d}`, name, port))
	}
	b.configure(profiles...)
	const deadline = "one probe deadline"
	figures := b.race(3, contender{name: "bp", run: b.running(b.bpPath, "list")})
	report("list 100 profiles, 20 mute", "ms", append(figures, figure{deadline, milliseconds(switchboard.ListTimeout)}), atMostTimes(1.1, deadline))
}
