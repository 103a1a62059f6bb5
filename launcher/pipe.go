package launcher

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher/process"
)

// OpenPortHint is the way out where a pipe, or the check of who connects, cannot work.
const OpenPortHint = `With "private": false in the profile, the browser opens its port itself, to every user of this machine`

// pipeDir holds what a new keeper needs to take over a running browser. It is in the
// data folder, where a confined browser may use it and where it outlasts a lost record.
type pipeDir string

func pipeDirOf(dataDir string) pipeDir { return pipeDir(filepath.Join(dataDir, "bp-pipe")) }

func (d pipeDir) file(name string) string { return filepath.Join(string(d), name) }

// create empties the folder and returns a new id for the browser.
func (d pipeDir) create() (browserID string, err error) {
	var id [16]byte
	_, _ = rand.Read(id[:])
	browserID = hex.EncodeToString(id[:])
	if err := errors.Join(os.RemoveAll(string(d)), os.Mkdir(string(d), 0o700)); err != nil {
		return "", err
	}
	return browserID, atomicfile.WriteQuick(d.file("id"), []byte(browserID))
}

func (d pipeDir) read(name string) string {
	text, _ := os.ReadFile(d.file(name))
	return string(text)
}

// SharedSession returns the session under which the last keeper's clients were attached, or "".
func (i Instance) SharedSession() string { return pipeDirOf(i.DataDir).read("session") }

// NoteSharedSession keeps that session for the next keeper.
func (i Instance) NoteSharedSession(session string) error {
	return atomicfile.WriteQuick(pipeDirOf(i.DataDir).file("session"), []byte(session))
}

// findPiped returns this profile's browser if it runs on a pipe, whether or not a keeper or a record is left.
func (l Local) findPiped(recorded Instance) (Instance, bool) {
	if recorded.Piped && recorded.BrowserID != "" && recorded.Process.Alive() {
		return recorded, pipeDirOf(recorded.DataDir).isInUse()
	}
	dir := pipeDirOf(l.DataDir)
	if !dir.isInUse() || recorded.BrowserID == dir.read("id") { // the recorded browser has ended, and a wrapper script holds the pipe
		return Instance{}, false
	}
	id, alive := process.Identify(l.findOwnedBrowser())
	return Instance{Name: l.Name, Port: l.Port, DataDir: l.DataDir, Process: id, BrowserID: dir.read("id"), Piped: true, StartedByBP: true}, alive
}

// inspectPiped brings a keeper back if the browser has none.
func (l Local) inspectPiped(ctx context.Context, piped, recorded Instance) Status {
	var version devtools.Version
	err := l.StartKeeper(ctx, piped, nil)
	if err == nil {
		version, err = devtools.Local(piped.Port).Version(ctx)
	}
	switch {
	case err == nil && version.BrowserID == recorded.BrowserID:
		return l.judge(ctx, devtools.Local(piped.Port), recorded, version)
	case err == nil && version.BrowserID == piped.BrowserID:
		return l.adopt(ctx, piped, recorded, version)
	case err == nil:
		err = errors.New("another browser answers on its port")
	}
	return l.unreachable(piped, err)
}

// awaitFreePort reports whether a port is free once the keeper of a browser that has ended has had time to follow it.
func awaitFreePort(ctx context.Context, port int) bool {
	for giveUp := time.Now().Add(time.Second); time.Now().Before(giveUp) && ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if PortIsFree(port) {
			return true
		}
	}
	return false
}

func (l Local) unreachable(instance Instance, why error) Status {
	err := fault.NoBrowser.Errorf("the browser of %q (pid %d) is running, but %w", l.Name, instance.Process.PID, why)
	return Status{State: Unreachable, Instance: instance, Err: fault.Advise(err, "try again, or run %s", fault.Run("restart", l.Name))}
}

func cannotMakePipe(err error) error {
	return fmt.Errorf("cannot make the browser's private pipe: %w. %s", err, OpenPortHint)
}
