package page

import (
	"context"
	"time"

	"bp/internal/fault"
)

// turnPatience is how long a call waits for an earlier one before it works beside it.
const turnPatience = 200 * time.Millisecond

// takeTurn returns the Tab for a call to work in, and the function that ends its turn.
//
// An earlier call may be waiting for the very thing that this one will do. So a
// call that has waited for a moment gets a connection of its own. Only an
// agent's calls keep to their order, since it may send several steps at once.
func (t *Tab) takeTurn(ctx context.Context) (free *Tab, done func(), err error) {
	patience := time.NewTicker(turnPatience)
	defer patience.Stop()
	for {
		select {
		case t.turn <- struct{}{}:
			return t, func() { <-t.turn }, nil
		case <-ctx.Done():
			return nil, nil, fault.Because(ctx.Err(), "an earlier call is still at work in this tab")
		case <-patience.C:
			if t.mayOverlap(ctx) {
				return t.attachAgain(ctx)
			}
		}
	}
}

func (t *Tab) mayOverlap(ctx context.Context) (may bool) {
	who, known := ctx.Value(callerKey{}).(caller)
	t.locked(func() {
		may = known && t.current != nil && (who.allow == nil || t.current.options.Session != who.session)
	})
	return may
}

// attachAgain passes on what a new connection could not find out.
func (t *Tab) attachAgain(ctx context.Context) (second *Tab, done func(), err error) {
	if second, err = Attach(ctx, t.browser, t.ID, t.options); err != nil {
		return nil, nil, err
	}
	second.isExtra = true
	t.locked(func() {
		second.locked(func() { second.crashed, second.dialog, second.arriving = t.crashed, t.dialog, t.arriving })
	})
	return second, second.Close, nil
}
