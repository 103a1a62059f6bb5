package launcher

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/peer"
	"bp/launcher/datadir"
	"bp/launcher/process"
)

// State is what a look at a browser found.
type State string

// The states of a local browser.
const (
	Running     State = "running"
	Stopped     State = "stopped"
	Unreachable State = "unreachable" // its process lives, but does not answer
	Foreign     State = "foreign"     // something else answers on its port
)

// Status is the result of Inspect.
type Status struct {
	State State
	// Err says why the state is not Running, and what to do.
	Err error
	// Instance is set whenever a process of this browser is known, even one that cannot be used.
	Instance Instance
	Version  devtools.Version
	// Changed names the options that differ from those it was launched with.
	Changed []string

	unrecorded bool // found by its process, not by its record
}

// PortTakenError says that a port is held by something that is not the profile's browser.
type PortTakenError struct {
	Port   int
	Holder string
}

func (e *PortTakenError) Error() string {
	return fmt.Sprintf("port %d is taken by %s, which is not this profile's browser", e.Port, e.Holder)
}

// Inspect finds out who answers on the browser's port. It starts nothing.
func (l Local) Inspect(ctx context.Context) Status {
	status := l.inspect(ctx)
	if status.unrecorded {
		// The next look is quick, unless a launch holds the lock and will write the record itself.
		briefly, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		if unlock, err := l.Lock(briefly); err == nil {
			defer unlock()
			if status.Instance.Process.Alive() {
				_ = l.record(status.Instance)
			}
		}
	}
	return status
}

func (l Local) inspect(ctx context.Context) Status {
	recorded, _ := l.Recorded()
	port := l.Port
	if recorded.Port != port && recorded.Process.Alive() {
		port = recorded.Port // the config changed under a running browser
	}
	version, err := devtools.Local(port).Version(ctx)
	if err == nil && version.BrowserID == recorded.BrowserID {
		return l.judge(ctx, devtools.Local(port), recorded, version)
	}
	if hidden := l.checkReach(recorded, err); hidden != nil {
		return Status{State: Unreachable, Err: hidden}
	}
	if piped, ok := l.findPiped(recorded); ok && ctx.Err() == nil {
		return l.inspectPiped(ctx, piped, recorded)
	}
	switch {
	case err == nil:
		return l.identify(ctx, port, recorded, version)
	case recorded.Process.Alive():
		return l.unreachable(recorded, err)
	case errors.Is(err, devtools.ErrNoListener), PortIsFree(port), recorded.Piped && awaitFreePort(ctx, port): // or it closed as we asked
		return Status{State: Stopped, Err: l.StoppedError()}
	default:
		return taken(port, process.Listener(ctx, port))
	}
}

// Recheck is Inspect for the keeper of a browser, which has a connection to it and so needs no proof.
func (l Local) Recheck(ctx context.Context, endpoint *devtools.Endpoint, instance Instance) Status {
	return l.judge(ctx, endpoint, instance, devtools.Version{})
}

// StoppedError says that the browser is not running, and how to start it.
func (l Local) StoppedError() error {
	return fault.Advise(fault.NoBrowser.Errorf("profile %q is stopped", l.Name), "start it with %s", fault.Run("start", l.Name))
}

// PortTaken is the error for a port that another program holds.
func PortTaken(ctx context.Context, port int) error {
	return taken(port, process.Listener(ctx, port)).Err
}

func taken(port, pid int) Status {
	holder := "another program"
	if pid != 0 {
		holder = process.Describe(pid)
	}
	return Status{State: Foreign, Err: fault.NoBrowser.Wrap(&PortTakenError{Port: port, Holder: holder})}
}

// identify ties a browser that no record describes to the data folder, through
// the process that holds the port. Nothing that the browser says is taken on trust.
func (l Local) identify(ctx context.Context, port int, recorded Instance, version devtools.Version) Status {
	pid, err := peer.Listener(port)
	if err != nil {
		return Status{State: Foreign, Err: fault.NoBrowser.Errorf("a browser answers on the port of %q, but bp %w", l.Name, err)}
	}
	id, alive := process.Identify(pid)
	if !alive || !datadir.IsRunBy(l.DataDir, pid) {
		return taken(port, pid)
	}
	// bp may have died in mid-launch, or the browser may have restarted itself.
	startedByBP := strings.Contains(process.CommandLine(pid), l.ownerFlag())
	return l.adopt(ctx, Instance{Name: l.Name, Port: port, DataDir: l.DataDir, Process: id, BrowserID: version.BrowserID, StartedByBP: startedByBP}, recorded, version)
}

// adopt completes what is known of a browser that runs on the data folder, but that no record describes.
func (l Local) adopt(ctx context.Context, found, recorded Instance, version devtools.Version) Status {
	found.Headless = strings.Contains(process.CommandLine(found.Process.PID), " --headless") || IsShell(version.Browser)
	found.Options = l.Options
	found.IsShell = found.StartedByBP && IsShell(version.Browser)
	if found.StartedByBP && recorded.StartedByBP {
		found.Options = recorded.Options
	}
	endpoint := devtools.Local(found.Port)
	var err error
	if found.Context, err = DefaultContext(ctx, endpoint); err == nil && datadir.HasOtherProfiles(l.DataDir, l.Options.profileDirectory()) {
		var inUse string
		if inUse, err = profileInUse(ctx, endpoint); err == nil && inUse != l.Options.profileDirectory() {
			return l.otherProfile(found, fmt.Sprintf("its Chrome profile %q", inUse))
		}
	}
	if err != nil {
		return Status{State: Unreachable, Instance: found, Err: fault.NoBrowser.Wrap(err)}
	}
	status := l.judge(ctx, endpoint, found, version)
	status.unrecorded = true
	return status
}

// judge decides whether a known browser is still the one that the profile means.
func (l Local) judge(ctx context.Context, endpoint *devtools.Endpoint, instance Instance, version devtools.Version) Status {
	moved := instance.DataDir != l.DataDir && datadir.Resolve(instance.DataDir) != datadir.Resolve(l.DataDir)
	if moved || instance.Options.profileDirectory() != l.Options.profileDirectory() {
		return Status{State: Foreign, Instance: instance, Err: fault.NoBrowser.Errorf(
			"the browser on port %d runs on %s, but profile %q now means %s; run `bp restart %s`", instance.Port,
			filepath.Join(instance.DataDir, instance.Options.profileDirectory()), l.Name, filepath.Join(l.DataDir, l.Options.profileDirectory()), l.Name)}
	}
	if datadir.HasOtherProfiles(l.DataDir, l.Options.profileDirectory()) {
		now, err := DefaultContext(ctx, endpoint)
		if err != nil {
			return Status{State: Unreachable, Instance: instance, Err: fault.NoBrowser.Wrap(err)}
		}
		if now != instance.Context {
			return l.otherProfile(instance, "another of its Chrome profiles")
		}
	}
	status := Status{State: Running, Instance: instance, Version: version}
	if instance.StartedByBP {
		status.Changed = l.Options.changedFrom(instance.Options, instance.Headless)
	}
	if instance.Piped && l.OpenPort {
		status.Changed = append(status.Changed, "private")
	}
	if instance.Port != l.Port {
		status.Changed = append(status.Changed, "port")
	}
	return status
}

func (l Local) otherProfile(instance Instance, which string) Status {
	return Status{State: Foreign, Instance: instance, Err: fault.NoBrowser.Errorf(
		"the browser of %q would now act in %s, not in %q, and so as another user. Close the other profile's windows and click in one of this profile's, "+
			"or run `bp restart %s`. To keep accounts apart, give each its own bp profile", l.Name, which, l.Options.profileDirectory(), l.Name)}
}
