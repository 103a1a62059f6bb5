package relay

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// releaseMemory gives the system back what a rush of clients needed.
func releaseMemory() {
	// Each processor keeps up to 64 ended goroutines with their stacks, out of the collector's reach.
	// Those of a processor that is taken away come within it, and the last one's are freed as they are used again.
	const keptGoroutines = 64
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC() // also, pooled buffers outlive one collection
	var reusing sync.WaitGroup
	for range keptGoroutines {
		reusing.Go(func() {})
	}
	reusing.Wait()
	debug.FreeOSMemory()
}
