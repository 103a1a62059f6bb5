package launcher

import (
	"context"

	"bp/launcher/browsers"
	"bp/launcher/datadir"
)

// adopt records a browser that was found by its process, as after a kill of bp in mid-launch. The caller holds the lock.
func (l Local) adopt(instance *Instance) {
	marker, _ := datadir.ReadMarker(l.DataDir)
	instance.IsShell = instance.StartedByBP && marker.Browser == browsers.HeadlessShell
	_ = l.record(*instance) // only saves time later
}

// awaitClosing waits for a browser that a killed bp had asked to quit, since
// it answers for a while yet. The caller holds the lock.
func (l Local) awaitClosing(ctx context.Context) {
	if recorded, _ := l.Recorded(); recorded.Closing && !recorded.Process.Wait(ctx, ProbeTimeout) && ctx.Err() == nil {
		recorded.Closing = false // the request never reached it
		_ = l.record(recorded)
	}
}
