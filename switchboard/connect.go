package switchboard

import (
	"context"
	"errors"
	"strings"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/browsers"
	"bp/launcher/process"
	"bp/switchboard/config"
	"bp/switchboard/control"
	"bp/switchboard/ports"
)

// Browser is a live browser that is known to be its profile's.
type Browser struct {
	// Endpoint shares the keeper's connection. In a Status, which only looks, it is the browser's own port.
	*devtools.Endpoint
	Profile *config.Profile
	// Address is for other tools. In a Status it is empty if only a keeper can provide it.
	Address Address
	// Keeper is empty in a Status.
	Keeper control.File
	// Info is empty for a WebSocket address, which is never probed.
	Info devtools.Version
	// Instance is empty for a remote browser.
	Instance launcher.Instance
	// Launched is true if this very call started it.
	Launched bool
	// Attached is true if this very call got the person's consent.
	Attached bool
}

// Mode is a caller's wish for a window.
type Mode int

// The modes. AsConfigured also accepts a browser that already runs either way.
const (
	AsConfigured Mode = iota
	Headed
	Headless
)

func (m Mode) String() string {
	return [...]string{"as configured", "headed", "headless"}[m]
}

func modeOf(headless bool) Mode {
	if headless {
		return Headless
	}
	return Headed
}

// ConfiguredMode is the mode that a local profile starts in when no caller has a wish.
func ConfiguredMode(p *config.Profile) Mode {
	return modeOf(wantsHeadless(p, AsConfigured))
}

func wantsHeadless(p *config.Profile, mode Mode) bool {
	switch {
	case mode != AsConfigured:
		return mode == Headless
	case p.Headless != nil:
		return *p.Headless
	}
	return p.IsPath || p.Launch.Browser == browsers.HeadlessShell || !launcher.HasDisplay()
}

// Connect returns a profile's running browser. It never launches one.
func (b *Board) Connect(ctx context.Context, p *config.Profile) (*Browser, error) {
	if browser := b.Keeper(p).kept(ctx); browser != nil {
		return browser, nil
	}
	found := b.probe(ctx, p, launcher.ProbeTimeout)
	if found.browser == nil {
		return nil, found.err
	}
	b.NoteChanges(p, found.changed)
	b.NoteOpenPort(p, found.instance)
	return b.Keeper(p).ready(ctx, found.browser)
}

// Start is Connect, but launches a local browser that is stopped. Every launch goes through here.
func (b *Board) Start(ctx context.Context, p *config.Profile, mode Mode) (*Browser, error) {
	if p.IsRemote() && mode != AsConfigured {
		return nil, fault.Usage.Errorf("bp does not launch the browser of %q, so it cannot make it %s; leave the flag out", p.Name, mode)
	}
	if p.IsAttached() && p.Err == nil {
		return everyday{b, p}.attach(ctx)
	}
	if p.IsRemote() || p.Err != nil {
		return b.Connect(ctx, p)
	}
	done, err := b.StopMark(p).intend(ctx, Running)
	if err != nil {
		return nil, err
	}
	defer done()
	if mode == AsConfigured && b.loginsOf(p).needNoLoading() {
		if browser := b.Keeper(p).kept(ctx); browser != nil {
			return browser, nil
		}
	}
	asked := p
	p, status, launched, err := b.launch(ctx, p, mode)
	if err != nil {
		return nil, b.withFreePort(asked, err)
	}
	if running := modeOf(status.Instance.Headless); mode != AsConfigured && mode != running {
		if launched {
			return nil, fault.Usage.Errorf("profile %q has started %s, since its browser has no %s mode; choose another \"browser\"", p.Name, running, mode)
		}
		return nil, fault.Failed.Errorf("profile %q is already running %s; run `bp restart --%s %s` to change that", p.Name, running, mode, p.Name)
	}
	found := localFinding(p, status)
	if found.browser.Launched = launched; !launched && mode == AsConfigured {
		b.NoteChanges(p, found.changed)
	} else if !launched {
		b.NoteChanges(p, status.Changed)
	}
	b.NoteOpenPort(p, status.Instance)
	if launched && process.MayEndWithCaller() {
		b.Noticef("The browser of %q may close with the program that ran bp, whose Windows job it could not leave. To keep it, run `bp start %s` in a terminal first.", p.Name, p.Name)
	}
	if launched { // others may be using it already, so Ctrl-C no longer counts
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), b.Config.LaunchTimeout)
		defer cancel()
	}
	return b.Keeper(p).ready(ctx, found.browser)
}

// launch also returns the profile, since a path profile may have been given a port.
func (b *Board) launch(ctx context.Context, p *config.Profile, mode Mode) (_ *config.Profile, status launcher.Status, launched bool, err error) {
	for tries := 0; ; tries++ {
		if p.Port != 0 {
			status, launched, err = b.loginsOf(p).start(ctx, wantsHeadless(p, mode))
			if _, taken := errors.AsType[*launcher.PortTakenError](err); !taken || !p.IsPath || tries > 3 {
				return p, status, launched, err
			}
		}
		if p, err = ports.AssignToPath(ctx, b.Config, p, p.Port); err != nil {
			return nil, status, false, err
		}
	}
}

// NoteChanges says that a running browser lacks some of the config's settings, if it does.
func (b *Board) NoteChanges(p *config.Profile, changed []string) {
	if len(changed) > 0 {
		b.Noticef("Profile %q is running with other settings than the config's (%s); `bp restart %s` applies them.", p.Name, strings.Join(changed, ", "), p.Name)
	}
}

// NoteOpenPort says that a running browser has opened its port itself, unless the config asks for that.
func (b *Board) NoteOpenPort(p *config.Profile, instance launcher.Instance) {
	if instance.Process.PID == 0 || instance.Piped || p.OpenPort {
		return
	}
	remedy := "`bp restart " + p.Name + "` makes it private"
	if !instance.StartedByBP {
		remedy = "quit it and run `bp start " + p.Name + "` to make it private"
	}
	b.Noticef("The browser of %q has its port open to every user of this machine; %s.", p.Name, remedy)
}

// withFreePort adds the remedy to an error about a taken port.
func (b *Board) withFreePort(p *config.Profile, err error) error {
	if _, taken := errors.AsType[*launcher.PortTakenError](err); taken {
		if p.IsPath {
			return fault.NoBrowser.Errorf("%w; bp leaves it alone. Try again, and the profile gets another port", err)
		}
		return fault.NoBrowser.Errorf("%w; bp leaves it alone. Port %[2]d is free, so run `bp set %[3]s --port %[2]d`", err, ports.Free(b.Config), p.Name)
	}
	return err
}
