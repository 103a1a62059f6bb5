package launcher

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/segmentio/encoding/json"
)

// relaunchPatience is how long a browser may take from its end to the start of its successor.
const relaunchPatience = 15 * time.Second

// AwaitRelaunch reports whether a browser that has just ended did so to start
// again, as after an update. One with a port is then back; one with a pipe has failed to, and is for the caller to start.
func (l Local) AwaitRelaunch(ctx context.Context, ended Instance) bool {
	if recorded, _ := l.Recorded(); recorded.Closing || recorded.BrowserID != ended.BrowserID {
		return false
	}
	ended.Process.Wait(ctx, closePatience)
	var localState struct {
		Was struct {
			Restarted bool `json:"restarted"`
		} `json:"was"`
	}
	data, _ := os.ReadFile(filepath.Join(ended.DataDir, "Local State"))
	if json.Unmarshal(data, &localState) != nil || !localState.Was.Restarted {
		return false
	}
	// That mark may be left from an earlier relaunch, so wait for the new process.
	for giveUp := time.Now().Add(relaunchPatience); time.Now().Before(giveUp) && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if recorded, ok := l.Recorded(); !ok || recorded.Closing {
			return false
		}
		if ended.Piped && lostPipe(l.readLog()) || !ended.Piped && l.inspectBriefly(ctx).State == Running {
			return true
		}
	}
	return false
}
