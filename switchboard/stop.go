package switchboard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// Stop quits a profile's browser gracefully, and reports whether one was
// running. It also stops that of a profile which has become invalid since.
func (b *Board) Stop(ctx context.Context, p *config.Profile) (stopped bool, err error) {
	done, err := b.StopMark(p).intend(ctx, Stopped)
	if err != nil {
		return false, err
	}
	defer done()
	local := b.Local(p)
	if p.Err != nil || p.IsRemote() {
		var ok bool
		if local, ok = b.recordedLocal(local.StateDir); !ok {
			return b.Keeper(p).letGo(ctx)
		}
	}
	if local.Port == 0 {
		return false, nil
	}
	if err := local.CheckVisible(); err != nil {
		return false, err
	}
	recorded, _ := local.Recorded()
	if keepOf(p) == config.KeepAll && recorded.Process.Alive() {
		if err := atomicfile.CheckRoom(recorded.DataDir); err != nil {
			b.Noticef("The newest logins of %q may not be saved: %v.", p.Name, err)
		}
	}
	if recorded.StartedByBP {
		b.Keeper(p).noteCutOffClients(ctx)
		b.noteCutOffDownloads(p, recorded)
		b.Keeper(p).closeSessionTabs(ctx, recorded)
	}
	ending, err := b.loginsOf(p).stop(ctx, local)
	if err == nil { // a keeper ends with its browser, and frees the port
		_, err = b.Keeper(p).Dir().End(ctx)
	}
	if _, taken := errors.AsType[*launcher.PortTakenError](err); taken && p.IsPath { // it gets another port when it starts
		return false, nil
	}
	switch ending {
	case launcher.Killed:
		b.Noticef("The browser of %q would not quit and was killed; its newest sign-in may be lost.", p.Name)
	case launcher.Forgot:
		b.Noticef("The headless shell of %q could not save all its session cookies: it did not answer, or holds one that CDP cannot set.", p.Name)
	}
	if err == nil && p.Temp && p.Err == nil {
		if err = b.DropTemp(ctx, p); err == nil {
			b.Noticef("%s was temporary, and has been deleted.", p.Name)
		}
	}
	return ending != launcher.WasStopped, b.withFreePort(p, err)
}

// StopAll stops every browser that bp started for this config, and no other, and names them. It lets go of the rest.
func (b *Board) StopAll(ctx context.Context) (stopped []string, err error) {
	if err := b.markAllStopped(ctx); err != nil {
		return nil, err
	}
	launches := b.launches()
	stopped, errs := make([]string, len(launches)), make([]error, len(launches))
	var stops sync.WaitGroup
	for i, launch := range launches {
		stops.Go(func() {
			if status := launch.Inspect(ctx); status.State == Unreachable && status.Instance.Process.PID == 0 { // a sandbox hides it
				errs[i] = status.Err
				return
			} else if !status.Instance.StartedByBP && !launch.IsLaunching() {
				return
			}
			profile, err := b.Lookup(launch.Name)
			if err != nil || profile.Name != launch.Name { // it has left the config, and only its record remains
				profile = &config.Profile{Name: launch.Name, IsPath: config.IsPath(launch.Name), Err: errors.New("not in the config")}
			}
			var ran bool
			if ran, errs[i] = b.Stop(ctx, profile); ran && errs[i] == nil {
				stopped[i] = launch.Name
			}
		})
	}
	stops.Wait()
	if errors.Join(errs...) == nil {
		errs = append(errs, b.endKeepers(ctx))
	}
	return slices.DeleteFunc(stopped, func(name string) bool { return name == "" }), errors.Join(errs...)
}

// Restart stops a profile's browser if it runs, and starts it with the config's settings.
func (b *Board) Restart(ctx context.Context, p *config.Profile, mode Mode) (*Browser, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	if !p.IsRemote() && !wantsHeadless(p, mode) && !launcher.HasDisplay() {
		return nil, launcher.ErrNoDisplay // known now, so the running browser is spared
	}
	if p.IsRemote() {
		return nil, fault.Usage.Errorf("profile %q is remote, and bp never stops a remote browser; `bp stop %s` closes bp's connections to it", p.Name, p.Name)
	}
	if err := b.StopForNow(ctx, p); err != nil {
		return nil, err
	}
	return b.Placing(max(b.placement, devtools.Unfocused)).Start(ctx, p, mode)
}

// endKeepers ends the keepers of the browsers that bp did not start.
func (b *Board) endKeepers(ctx context.Context) (err error) {
	dirs, _ := os.ReadDir(b.Config.BrowsersDir())
	for _, entry := range dirs {
		dir := control.Dir(filepath.Join(b.Config.BrowsersDir(), entry.Name()))
		if recorded, _ := (launcher.Local{StateDir: string(dir)}).Recorded(); !recorded.StartedByBP {
			held, endErr := dir.EndForGood(ctx)
			if held && endErr == nil {
				b.Noticef("bp has closed its connections to %q, whose browser it did not start.", entry.Name())
			}
			err = errors.Join(err, endErr)
		}
	}
	return err
}

// launches lists every browser that has a launch record.
func (b *Board) launches() []launcher.Local {
	var launches []launcher.Local
	dirs, _ := os.ReadDir(b.Config.BrowsersDir())
	for _, dir := range dirs {
		if launch, ok := b.recordedLocal(filepath.Join(b.Config.BrowsersDir(), dir.Name())); ok {
			launches = append(launches, launch)
		}
	}
	return launches
}
