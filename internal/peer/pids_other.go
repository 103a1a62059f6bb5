//go:build !linux

package peer

// PIDs returns each peer's process, or 0 if it cannot be seen.
func PIDs(peers []Peer) []int {
	pids := make([]int, len(peers))
	for i, p := range peers {
		pids[i] = p.Process
	}
	return pids
}
