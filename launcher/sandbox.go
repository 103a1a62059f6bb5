package launcher

import (
	"errors"
	"os"

	"bp/internal/fault"
)

// ErrOtherNetwork is why a command in a sandbox cannot reach what runs outside it, or the other way round.
var ErrOtherNetwork = errors.New("a sandbox keeps this command off the loopback network that it is on. Let the sandbox use " +
	"this machine's network, run the command outside it, or give the agent `bp mcp`, which runs outside it")

// checkReach explains a recorded browser that has not answered, if a sandbox stands between. Its
// pid and port then say nothing, and it must be neither called stopped nor given a new keeper.
func (l Local) checkReach(recorded Instance, askErr error) error {
	offNetwork := errors.Is(askErr, os.ErrPermission) || recorded.Namespaces.HasOtherNetwork()
	if !offNetwork && !recorded.Namespaces.HasOtherPIDs() {
		return nil
	}
	// A lock and a pipe are files, and mean the same on both sides.
	runs := recorded.Process.Alive() || l.HasKeeper != nil && l.HasKeeper() || recorded.Piped && pipeDirOf(recorded.DataDir).isInUse()
	switch {
	case !runs:
		return nil
	case offNetwork:
		return fault.NoBrowser.Errorf("the browser of %q is running, but %w", l.Name, ErrOtherNetwork)
	}
	return fault.NoBrowser.Errorf("the browser of %q is running and does not answer, and a sandbox hides its process from this command; run `bp start %s` outside the sandbox", l.Name, l.Name)
}

// CheckVisible fails for a running browser whose process a sandbox hides, since bp could not tell when it has quit.
func (l Local) CheckVisible() error {
	if recorded, _ := l.Recorded(); recorded.Namespaces.HasOtherPIDs() && l.checkReach(recorded, nil) != nil {
		return fault.Failed.Errorf("the browser of %q is left running, since a sandbox hides its process from this command; stop it from where it was started", l.Name)
	}
	return nil
}
