package backoff

import (
	"testing"
	"time"
)

func TestBackoffDoublesToAMinuteAndForgetsAfterALongSuccess(t *testing.T) {
	var b Backoff
	now := time.Now()
	for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 60, 60} {
		b.Attempt(now)
		if now = now.Add(seconds * time.Second); b.IsDue(now.Add(-1)) || !b.IsDue(now) {
			t.Fatalf("waits %s, want %d s", b.delay, seconds)
		}
	}
	if b.Attempt(now.Add(time.Hour)); b.delay != time.Second {
		t.Errorf("waits %s after an hour without a failure", b.delay)
	}
}
