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
// has passed or settleIn is called. That is the catching of signals, and
// the processors that package lean gave up: together a fifth of a quick command's time.
//
// From then on Ctrl-C and SIGTERM end the context. Before, they kill bp, which
// every command must survive anyway.
func startLean() (ctx context.Context, settleIn func()) {
	ctx, cancel := context.WithCancel(context.Background())
	settleIn = sync.OnceFunc(func() {
		runtime.SetDefaultGOMAXPROCS()
		caught, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(caught, func() {
			stop() // a second Ctrl-C ends bp at once
			cancel()
		})
	})
	time.AfterFunc(quickCommand, settleIn)
	return ctx, settleIn
}
