package keeper

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"bp/internal/peer"
	"bp/launcher/process"
	"bp/switchboard/control"
)

// client is someone with a WebSocket to the browser.
type client struct {
	// kind is empty for one of bp's commands, which is not listed.
	kind     control.Kind
	peer     peer.Peer
	since    time.Time
	identity identity
	tabs     func() []string // nil if its messages are not read
	// choseDownloads is nil then too.
	choseDownloads func() bool
}

type clientList struct {
	mu  sync.Mutex
	all map[*client]struct{}
}

func (l *clientList) add(c *client) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.all == nil {
		l.all = map[*client]struct{}{}
	}
	c.since, l.all[c] = time.Now(), struct{}{}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.all, c)
	}
}

// listed returns the clients that people would know, the oldest first.
func (l *clientList) listed() []*client {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := slices.SortedFunc(maps.Keys(l.all), func(a, b *client) int { return a.since.Compare(b.since) })
	return slices.DeleteFunc(all, func(c *client) bool { return c.kind == "" })
}

// listClients has one entry for each process, however many connections that has made.
func (k *Keeper) listClients() []control.Client {
	connected := k.clients.listed()
	peers := make([]peer.Peer, len(connected))
	for i, c := range connected {
		peers[i] = c.peer
	}
	listed := []control.Client{}
	for i, pid := range peer.PIDs(peers) {
		c := connected[i]
		at := slices.IndexFunc(listed, func(other control.Client) bool { return pid != 0 && other.PID == pid && other.Kind == c.kind })
		if at < 0 {
			at = len(listed)
			name := cmp.Or(process.Program(pid), "a program of "+c.peer.UserName())
			listed = append(listed, control.Client{Profile: k.name, Kind: c.kind, Name: name, PID: pid, Since: c.since, Tabs: []string{}})
		}
		if c.tabs != nil {
			listed[at].Tabs = append(listed[at].Tabs, c.tabs()...)
			slices.Sort(listed[at].Tabs)
			listed[at].Tabs = slices.Compact(listed[at].Tabs)
		}
	}
	return append(listed, k.listSessions()...)
}
