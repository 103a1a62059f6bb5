package peer

import "sync"

// search is one call of PIDs, for everyone who asked before it began.
type search struct {
	once  sync.Once
	peers []Peer
	pids  []int
}

var (
	searching sync.Mutex // one search runs at a time
	nextMu    sync.Mutex
	next      *search
)

// PID is PIDs for one peer. Callers who come together share a search, or a burst of clients would cost the square of its size.
func PID(p Peer) int {
	nextMu.Lock()
	if next == nil {
		next = new(search)
	}
	joined, place := next, len(next.peers)
	joined.peers = append(joined.peers, p)
	nextMu.Unlock()

	joined.once.Do(func() {
		searching.Lock()
		defer searching.Unlock()
		nextMu.Lock()
		next = nil
		nextMu.Unlock()
		joined.pids = PIDs(joined.peers)
	})
	return joined.pids[place]
}
