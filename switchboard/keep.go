package switchboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/launcher"
	"bp/launcher/datadir"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
	"bp/switchboard/savedstate"
)

// keepOf is the profile's "keep". A profile given as a path means that very folder, whatever the defaults say.
func keepOf(p *config.Profile) config.Keep {
	if p.IsPath || p.IsRemote() || p.Err != nil || p.Keep == "" {
		return config.KeepAll
	}
	return p.Keep
}

// runDir is the folder that the browser runs on. Each "keep" has its own, so
// that a change of the member deletes no logins of another.
func (b *Board) runDir(p *config.Profile) string {
	switch keepOf(p) {
	case config.KeepState:
		return lastrun.TemporaryDir(p.DataDir)
	case config.KeepNothing:
		return filepath.Join(b.StateDir(p), "throwaway")
	}
	return p.DataDir
}

// restoredPath holds the id of the browser that has been given the kept state. Any other must not overwrite that state.
func (b *Board) restoredPath(p *config.Profile) string {
	return filepath.Join(b.runDir(p), "bp-restored")
}

// incompletePath exists if the last save had to leave something out, which only the folder then holds.
func (b *Board) incompletePath(p *config.Profile) string {
	return filepath.Join(b.runDir(p), "bp-incomplete")
}

func (b *Board) isRestored(p *config.Profile, instance launcher.Instance) bool {
	id, err := os.ReadFile(b.restoredPath(p))
	return err == nil && string(id) == instance.BrowserID
}

// StateKeys are the keys of this config's saved state.
func (b *Board) StateKeys() savedstate.Keys {
	return savedstate.Keys{Secret: os.Getenv(savedstate.KeyVariable), File: filepath.Join(b.Config.State, "state.key"), Notice: b.notice}
}

// StateSource describes a browser to savedstate.
func (b *Board) StateSource(browser *Browser) savedstate.Source {
	source := savedstate.Source{Browser: browser.Endpoint, CommitsPromptly: browser.Instance.StartedByBP, Notice: b.notice}
	if instance := browser.Instance; instance.DataDir != "" {
		source.ProfileDir = filepath.Join(instance.DataDir, cmp.Or(instance.Options.ProfileDirectory, "Default"))
	}
	return source
}

func (b *Board) notice(text string) { b.Noticef("%s", text) }

func (b *Board) lockKeep(ctx context.Context, p *config.Profile) (unlock func(), err error) {
	return atomicfile.Lock(ctx, filepath.Join(b.StateDir(p), "keep"))
}

// startLocal starts a local browser with what its "keep" promises it.
func (b *Board) startLocal(ctx context.Context, p *config.Profile, headless bool) (status launcher.Status, launched bool, err error) {
	local, keep := b.Local(p), keepOf(p)
	if recorded, _ := local.Recorded(); keep == config.KeepAll && recorded.Process.Alive() && !b.hasImport(p) {
		return local.Start(ctx, headless, b.Config.LaunchTimeout)
	}
	unlock, err := b.lockKeep(ctx, p)
	if err != nil {
		return status, false, err
	}
	defer unlock()

	recorded, _ := local.Recorded()
	if !recorded.Process.Alive() {
		if err := b.checkLogins(p); err != nil {
			return status, false, err
		}
	}
	imported, err := b.readImport(p)
	if err != nil {
		return status, false, err
	}
	var kept *savedstate.State
	if keep == config.KeepNothing && !recorded.Process.Alive() {
		_ = datadir.Discard(b.runDir(p)) // left by a crash; if it is in use after all, Start says so
	} else if keep == config.KeepState && (!recorded.Process.Alive() || !b.isRestored(p, recorded)) {
		if err := claimKeptFolder(p); err != nil {
			return status, false, err
		}
		if kept, err = b.readKept(p); err != nil {
			return status, false, fmt.Errorf("%q would start without its logins: %w", p.Name, err)
		}
	}
	if status, launched, err = local.Start(ctx, headless, b.Config.LaunchTimeout); err == nil && kept != nil {
		err = b.restore(ctx, p, status.Instance, kept)
	}
	if err == nil && imported != nil {
		err = b.finishImport(ctx, p, status, imported)
	}
	return status, launched, err
}

// claimKeptFolder readies the data folder of a "keep": "state" profile, whose browser runs on a folder inside it.
func claimKeptFolder(p *config.Profile) (err error) {
	if keepOf(p) == config.KeepState {
		_, err = datadir.Claim(p.DataDir, cmp.Or(p.Launch.ProfileDirectory, "Default"))
	}
	return err
}

func (b *Board) readKept(p *config.Profile) (*savedstate.State, error) {
	kept, err := savedstate.Read(lastrun.StateFile(p.DataDir), b.StateKeys())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return &kept, err
}

// restore only fills gaps, because a folder that outlived a crash is newer than the file.
func (b *Board) restore(ctx context.Context, p *config.Profile, instance launcher.Instance, kept *savedstate.State) error {
	endpoint := devtools.Local(instance.Port)
	if err := kept.FillIn(ctx, endpoint, b.notice); err != nil {
		return notYetSignedIn(p, err)
	}
	return atomicfile.WriteQuick(b.restoredPath(p), []byte(instance.BrowserID))
}

// SaveKept saves the logins of a "keep": "state" profile now. For any other it does nothing.
func (b *Board) SaveKept(ctx context.Context, browser *Browser) error {
	if keepOf(browser.Profile) != config.KeepState {
		return nil
	}
	unlock, err := b.lockKeep(ctx, browser.Profile)
	if err != nil {
		return err
	}
	defer unlock()
	return b.saveKept(ctx, browser)
}

func (b *Board) saveKept(ctx context.Context, browser *Browser) error {
	p := browser.Profile
	kept, err := b.readKept(p) // also keeps a mistyped key from locking the logins away
	if err == nil && !b.isRestored(p, browser.Instance) {
		err = b.restore(ctx, p, browser.Instance, kept)
	}
	if err != nil {
		return err
	}
	state, err := b.StateSource(browser).Capture(ctx, savedstate.Scope{})
	if err != nil {
		return err
	}
	if err := state.WriteEncrypted(ctx, lastrun.StateFile(p.DataDir), b.StateKeys()); err != nil {
		return err
	}
	if state.LeftOut == nil {
		return os.RemoveAll(b.incompletePath(p))
	}
	return atomicfile.Write(b.incompletePath(p), nil)
}

func (b *Board) noteAccounts(ctx context.Context, p *config.Profile, local launcher.Local) {
	briefly, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	if status := local.Inspect(briefly); status.State == Running && status.Instance.StartedByBP {
		lastrun.NoteAccounts(ctx, localFinding(p, status).browser.Endpoint, b.StateDir(p))
	}
}

// stopLocal stops a local browser, and deletes a temporary folder once nothing in it is needed.
func (b *Board) stopLocal(ctx context.Context, p *config.Profile, local launcher.Local) (launcher.Ending, error) {
	keep := keepOf(p)
	if keep != config.KeepNothing && !p.Temp {
		b.noteAccounts(ctx, p, local)
	}
	if keep == config.KeepAll {
		return local.Stop(ctx)
	}
	unlock, err := b.lockKeep(ctx, p)
	if err != nil {
		return launcher.WasStopped, err
	}
	defer unlock()

	var unsaved error
	if keep == config.KeepState {
		status := local.Inspect(ctx)
		if unsaved = status.Err; status.State == Running && status.Instance.StartedByBP {
			unsaved = b.saveKept(ctx, localFinding(p, status).browser)
		}
	}
	ending, err := local.Stop(ctx)
	_, missing := os.Lstat(b.runDir(p))
	_, notMarked := os.Lstat(b.incompletePath(p))
	switch {
	case err != nil:
		return ending, err
	case notMarked == nil && (unsaved == nil || ending == launcher.WasStopped):
		b.Noticef("A saved state cannot hold all that %q has stored, so its folder %s is kept, unencrypted.", p.Name, b.runDir(p))
		return ending, nil
	case unsaved == nil || missing != nil:
		return ending, datadir.Discard(b.runDir(p))
	case ending == launcher.WasStopped:
		b.Noticef("%q ended without a save, so its logins are still unencrypted in %s; start and stop it to save them.", p.Name, b.runDir(p))
		return ending, nil
	}
	return ending, fmt.Errorf("%q has stopped, but its state was not saved: %w. Nothing is lost: the last saved state and the folder %s are kept, and the next start uses both",
		p.Name, unsaved, b.runDir(p))
}
