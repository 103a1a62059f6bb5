package savedstate

import (
	"context"
	"fmt"
	"sync"
)

// Progress says how far the reading or writing of the origins' storage has come.
type Progress struct {
	Writing     bool
	Done, Total int
}

func (p Progress) String() string {
	verb := "Read"
	if p.Writing {
		verb = "Wrote"
	}
	return fmt.Sprintf("%s the storage of %d of %d origins", verb, p.Done, p.Total)
}

type progressKey struct{}

// WithProgress has report called after each origin that is visited under the context, one call at a time.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// countProgress returns the function to call after each origin.
func countProgress(ctx context.Context, progress Progress) (oneDone func()) {
	report, wanted := ctx.Value(progressKey{}).(func(Progress))
	var mu sync.Mutex
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if progress.Done++; wanted {
			report(progress)
		}
	}
}
