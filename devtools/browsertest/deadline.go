package browsertest

import "context"

// LateDeadline returns a context whose deadline passes when expire is called.
// A test of a stall calls that once the stall has begun, however slow the machine.
func LateDeadline(parent context.Context) (ctx context.Context, expire func()) {
	inner, cancel := context.WithCancel(parent)
	return lateDeadline{inner}, cancel
}

type lateDeadline struct{ context.Context }

// Value hides the inner context, whose children would take its error directly.
func (lateDeadline) Value(any) any { return nil }

func (c lateDeadline) Err() error {
	if c.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}
