// Package lean readies the Go runtime for a command that is over in a few
// milliseconds. It imports next to nothing, so it runs ahead of the libraries' own set-up.
package lean

import "runtime"

func init() {
	// A second processor costs threads, and giving it up later costs all that it has cached.
	// The command line takes it back if the command lasts.
	growStack(runtime.GOMAXPROCS(1))
}

// growStack takes at once, while the stack is shallow, the room that every
// command comes to need. Growing later means reading each frame's tables from the executable.
//
//go:noinline
func growStack(index int) byte {
	var room [20 << 10]byte
	room[index%len(room)] = 1
	return room[0]
}
