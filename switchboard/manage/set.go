package manage

import (
	"context"
	"errors"
	"fmt"

	"bp/devtools"
	"bp/internal/fault"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
	"bp/switchboard/savedstate"
)

// Set changes some members of a profile, valid or not, and removes others. It returns a board that knows the change.
// A change between "keep": "all" and "state" takes the logins along, and restarts a running browser.
func Set(ctx context.Context, b *switchboard.Board, p *config.Profile, set []config.Member, unset []string) (*switchboard.Board, error) {
	if p.IsPath {
		return nil, notInConfig(p)
	}
	change := func(now *config.Config) (*config.Config, error) {
		after, err := now.WithMembers(p.Name, set, unset)
		if err == nil && !after.Find(p.Name).IsRemote() {
			_, err = datadir.IsUsed(after.Find(p.Name).DataDir, after.Find(p.Name).Launch.ProfileDirectory)
		}
		return after, err
	}
	planned, err := change(b.Config)
	if err != nil {
		return nil, err
	}
	after := planned.Find(p.Name)
	if after.Temp != p.Temp && p.Err == nil {
		return nil, staysTemporary(p)
	}
	keptBy := lastrun.KeptBy(after, b.StateDir(p))
	if !after.IsRemote() && after.DataDir == p.DataDir && after.Keep != config.KeepNothing && keptBy != "" && keptBy != after.Keep {
		return changeKeep(ctx, b, p, keptBy, after.Keep, change)
	}
	edited, err := config.Edit(ctx, b.Config.Paths, change)
	if err != nil {
		return nil, err
	}
	if used, _ := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory); used && p.DataDir != after.DataDir {
		b.Noticef("The logins that %s had stay in %s.", p.Name, p.DataDir)
	}
	return b.With(edited), nil
}

// changeKeep runs the browser under the "keep" that its logins are stored for, and leaves them for the next start.
func changeKeep(ctx context.Context, b *switchboard.Board, p *config.Profile, from, to config.Keep, change func(*config.Config) (*config.Config, error)) (*switchboard.Board, error) {
	before := b.Status(ctx, p)
	if before.PID != 0 && p.Keep != from { // it may run on either folder
		if _, err := b.Stop(ctx, p); err != nil {
			return nil, err
		}
	}
	if p.Keep != from {
		edited, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) {
			return now.WithMembers(p.Name, []config.Member{{Name: "keep", Value: from}}, nil)
		})
		if err != nil {
			return nil, err
		}
		b, p = b.With(edited), edited.Find(p.Name)
	}
	state, err := capture(ctx, b, p, savedstate.Scope{})
	if err == nil {
		_, err = b.Stop(ctx, p)
	}
	if err != nil {
		return nil, fmt.Errorf(`the logins could not be carried over, so "keep" is still %q: %w`, from, err)
	}
	unlock, err := b.LockStopped(ctx, p)
	if err != nil {
		return nil, err
	}
	edited, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) {
		after, err := now.WithMembers(p.Name, nil, []string{"keep"})
		if err == nil && after.Find(p.Name).Keep != to {
			after, err = now.WithMembers(p.Name, []config.Member{{Name: "keep", Value: to}}, nil)
		}
		if err == nil {
			after, err = change(after)
		}
		if err != nil {
			return nil, err
		}
		return after, leaveForNextStart(ctx, b, after, after.Find(p.Name), state)
	})
	if unlock(); err != nil {
		return nil, err
	}
	if to == config.KeepState {
		b.Noticef("The browser's earlier files stay in %s, and are not encrypted.", p.DataDir)
	}
	b = b.With(edited)
	return b, restart(ctx, b, edited.Find(p.Name), before)
}

// leaveForNextStart uses bp's own key, since the next start may not have this shell's variables.
func leaveForNextStart(ctx context.Context, b *switchboard.Board, c *config.Config, p *config.Profile, state savedstate.State) error {
	keys := b.StateKeys()
	keys.Secret = ""
	if err := state.WriteEncrypted(ctx, lastrun.ImportFile(b.StateDir(p)), keys); err != nil {
		return err
	}
	return lastrun.Of(c, p).Write(b.StateDir(p))
}

// capture reads a profile's logins, and leaves its browser running or stopped as it was.
func capture(ctx context.Context, b *switchboard.Board, p *config.Profile, scope savedstate.Scope) (savedstate.State, error) {
	mode := switchboard.AsConfigured
	if !p.IsRemote() && b.Status(ctx, p).State == switchboard.Stopped {
		mode = switchboard.Headless
	}
	browser, err := b.Start(ctx, p, mode)
	if err != nil {
		return savedstate.State{}, err
	}
	state, err := b.StateSource(browser).Capture(ctx, scope)
	if browser.Launched || browser.Attached {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), Timeout)
		defer cancel()
		err = errors.Join(err, b.StopForNow(stopping, p))
	}
	return state, err
}

// restart starts a browser as it ran before, if it did.
func restart(ctx context.Context, b *switchboard.Board, p *config.Profile, before switchboard.Status) error {
	if before.PID == 0 || p.IsRemote() {
		return nil
	}
	if _, err := b.Placing(devtools.Unfocused).Start(ctx, p, modeOf(before)); err != nil {
		return fmt.Errorf("the config has been changed, but %q did not start again: %w", p.Name, err)
	}
	return nil
}

func modeOf(status switchboard.Status) switchboard.Mode {
	if status.Headless {
		return switchboard.Headless
	}
	return switchboard.Headed
}

func staysTemporary(p *config.Profile) error {
	err := fault.Usage.Errorf("%q is temporary, and stays so under its name", p.Name)
	return fault.Advise(err, "%s keeps its logins", fault.Run("clone", p.Name, "NEW").With("all-sites", ""))
}

func notInConfig(p *config.Profile) error {
	err := fault.Usage.Errorf("%s is a data folder, which the config does not name", p.Name)
	return fault.Advise(err, "%s gives it a name", fault.Run("add", "NAME").With("data-dir", "FOLDER"))
}
