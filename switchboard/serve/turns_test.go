package serve

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestACrowdTakesTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var line turns
		var admitted, turnedAway atomic.Int32
		ends := make(chan func(), 100)
		ctx, cut := context.WithCancel(t.Context())
		arrive := func(profile string) {
			endTurn, err := line.await(ctx, profile)
			if errors.Is(err, context.Canceled) {
				turnedAway.Add(1)
				return
			}
			admitted.Add(1)
			ends <- endTurn
		}
		want := func(when string, count int32) {
			t.Helper()
			if synctest.Wait(); admitted.Load() != count {
				t.Errorf("%s: %d were let through, want %d", when, admitted.Load(), count)
			}
		}

		for range 50 {
			go arrive("a")
		}
		want("at first", 8)
		endTurn := <-ends
		endTurn()
		endTurn()
		want("after one answer", 9)
		go arrive("b")
		want("with one for another browser", 10)
		time.Sleep(longestTurn)
		want("before a mute browser", 18)
		cut()
		if want("after a switch", 18); turnedAway.Load() != 33 {
			t.Errorf("a switch turned away %d, want all 33 who waited", turnedAway.Load())
		}
	})
}
