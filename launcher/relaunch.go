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

// successorDelay is how long a successor is given to appear, before its absence means that it has quit.
const successorDelay = 2 * time.Second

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
	path := filepath.Join(ended.DataDir, "Local State")
	data, _ := os.ReadFile(path)
	if json.Unmarshal(data, &localState) != nil || !localState.Was.Restarted {
		return false
	}
	// That mark may be left from an earlier relaunch, so wait for the new process. On macOS and Windows
	// it has no log in which to say that it lacks the pipe. There the sign is a mark from this very run.
	markIsNew := isNewer(path, pipeDirOf(ended.DataDir).file("id"))
	for began := time.Now(); time.Since(began) < relaunchPatience && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if recorded, ok := l.Recorded(); !ok || recorded.Closing {
			return false
		}
		if !ended.Piped && l.inspectBriefly(ctx).State == Running {
			return true
		}
		if ended.Piped && (lostPipe(l.readLog()) || markIsNew && time.Since(began) > successorDelay && l.findOwned() == 0) {
			return true
		}
	}
	return false
}

func isNewer(path, than string) bool {
	info, err := os.Stat(path)
	other, otherErr := os.Stat(than)
	return err == nil && otherErr == nil && info.ModTime().After(other.ModTime())
}
