package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// quickCommand is longer than most commands take.
const quickCommand = 20 * time.Millisecond

// startLean puts off what only a longer command gains from, until quickCommand
// has passed or settleIn is called. A second processor and the catching of
// signals each cost threads, and together a fifth of a quick command's time.
//
// From then on Ctrl-C and SIGTERM end the context. Before, they kill bp, which
// every command must survive anyway.
func startLean() (ctx context.Context, settleIn func()) {
	growStack(len(os.Args))
	processors := runtime.GOMAXPROCS(1)
	ctx, cancel := context.WithCancel(context.Background())
	settleIn = sync.OnceFunc(func() {
		runtime.GOMAXPROCS(processors)
		caught, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(caught, func() {
			stop() // a second Ctrl-C ends bp at once
			cancel()
		})
	})
	time.AfterFunc(quickCommand, settleIn)
	return ctx, settleIn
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
