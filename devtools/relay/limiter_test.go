package relay

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestACrowdDialsAFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewDialLimiter()
		var admitted, turnedAway atomic.Int32
		ends := make(chan func(), 100)
		ctx, cut := context.WithCancel(t.Context())
		arrive := func() {
			done, err := limiter.Wait(ctx)
			if errors.Is(err, context.Canceled) {
				turnedAway.Add(1)
				return
			}
			admitted.Add(1)
			ends <- done
		}
		want := func(when string, count int32) {
			t.Helper()
			if synctest.Wait(); admitted.Load() != count {
				t.Errorf("%s: %d were let through, want %d", when, admitted.Load(), count)
			}
		}

		for range 50 {
			go arrive()
		}
		want("at first", 8)
		done := <-ends
		done()
		done()
		want("after one answer", 9)
		time.Sleep(longestDial)
		want("before a mute browser", 17)
		cut()
		if want("after a switch", 17); turnedAway.Load() != 33 {
			t.Errorf("a switch turned away %d, want all 33 who waited", turnedAway.Load())
		}
	})
}
