package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// quickCommand is longer than most commands take.
const quickCommand = 20 * time.Millisecond

// interruptible returns a context that Ctrl-C and SIGTERM end. Catching them
// takes two threads and a tenth of a quick command's time, so it begins only
// after quickCommand, or when catchNow is called. Until then they kill bp, which
// every command must survive anyway.
func interruptible() (ctx context.Context, catchNow func()) {
	ctx, cancel := context.WithCancel(context.Background())
	catchNow = sync.OnceFunc(func() {
		caught, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(caught, func() {
			stop() // a second Ctrl-C ends bp at once
			cancel()
		})
	})
	time.AfterFunc(quickCommand, catchNow)
	return ctx, catchNow
}
