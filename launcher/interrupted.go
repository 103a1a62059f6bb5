package launcher

import (
	"context"

	"bp/devtools"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
)

// adopt records a browser that was found by its process, and does for it what
// a bp that was killed in mid-launch did not get to. The caller holds the lock.
func (l Local) adopt(ctx context.Context, instance *Instance) error {
	if marker, _ := datadir.ReadMarker(l.DataDir); instance.StartedByBP && marker.Browser == browsers.HeadlessShell {
		if err := restoreSessionCookies(ctx, devtools.Local(instance.Port), l.DataDir); err != nil {
			return err
		}
		instance.IsShell = true
	}
	_ = l.record(*instance) // only saves time later
	return nil
}

// awaitClosing waits for a browser that a killed bp had asked to quit, since
// it answers for a while yet. The caller holds the lock.
func (l Local) awaitClosing(ctx context.Context) {
	if recorded, _ := l.Recorded(); recorded.Closing && !recorded.Process.Wait(ctx, ProbeTimeout) && ctx.Err() == nil {
		recorded.Closing = false // the request never reached it
		_ = l.record(recorded)
	}
}
