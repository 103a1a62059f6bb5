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

// logins carries a local profile's logins from one run of its browser to the next, as its "keep" says.
type logins struct {
	board   *Board
	profile *config.Profile
}

func (b *Board) loginsOf(p *config.Profile) logins { return logins{b, p} }

// keepOf is the profile's "keep". A profile given as a path means that very folder, whatever the defaults say.
func keepOf(p *config.Profile) config.Keep {
	if p.IsPath || p.IsRemote() || p.Err != nil || p.Keep == "" {
		return config.KeepAll
	}
	return p.Keep
}

// runDir is the folder that the browser runs on. Each "keep" has its own, so
// that a change of the member deletes no logins of another.
func (l logins) runDir() string {
	p := l.profile
	switch keepOf(p) {
	case config.KeepState:
		return lastrun.TemporaryDir(p.DataDir)
	case config.KeepNothing:
		return filepath.Join(l.board.StateDir(p), "throwaway")
	}
	return p.DataDir
}

// restoredPath holds the id of the browser that has been given the kept state. Any other must not overwrite that state.
func (l logins) restoredPath() string {
	return filepath.Join(l.runDir(), "bp-restored")
}

// incompletePath exists if the last save had to leave something out, which only the folder then holds.
func (l logins) incompletePath() string {
	return filepath.Join(l.runDir(), "bp-incomplete")
}

func (l logins) isRestored(instance launcher.Instance) bool {
	id, err := os.ReadFile(l.restoredPath())
	return err == nil && string(id) == instance.BrowserID
}

func (l logins) lock(ctx context.Context) (unlock func(), err error) {
	return atomicfile.Lock(ctx, filepath.Join(l.board.StateDir(l.profile), "keep"))
}

// needNoLoading reports whether a running browser has all its logins without bp's help.
func (l logins) needNoLoading() bool { return keepOf(l.profile) == config.KeepAll && !l.hasImport() }

// start starts a local browser with what its "keep" promises it.
func (l logins) start(ctx context.Context, headless bool) (status launcher.Status, launched bool, err error) {
	p := l.profile
	local, keep := l.board.Local(p), keepOf(p)
	if recorded, _ := local.Recorded(); l.needNoLoading() && recorded.Process.Alive() {
		return local.Start(ctx, headless, l.board.Config.LaunchTimeout)
	}
	unlock, err := l.lock(ctx)
	if err != nil {
		return status, false, err
	}
	defer unlock()

	recorded, _ := local.Recorded()
	if !recorded.Process.Alive() {
		if err := l.check(); err != nil {
			return status, false, err
		}
	}
	imported, err := l.readImport()
	if err != nil {
		return status, false, err
	}
	var kept *savedstate.State
	if keep == config.KeepNothing && !recorded.Process.Alive() {
		_ = datadir.Discard(l.runDir()) // left by a crash; if it is in use after all, Start says so
	} else if keep == config.KeepState && (!recorded.Process.Alive() || !l.isRestored(recorded)) {
		if err := claimKeptFolder(p); err != nil {
			return status, false, err
		}
		if kept, err = l.readKept(); err != nil {
			return status, false, fmt.Errorf("%q would start without its logins: %w", p.Name, err)
		}
	}
	if status, launched, err = local.Start(ctx, headless, l.board.Config.LaunchTimeout); err == nil && kept != nil {
		err = l.restore(ctx, status.Instance, kept)
	}
	if err == nil && imported != nil {
		err = l.finishImport(ctx, status, imported)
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

func (l logins) readKept() (*savedstate.State, error) {
	kept, err := savedstate.Read(lastrun.StateFile(l.profile.DataDir), l.board.StateKeys())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return &kept, err
}

// restore only fills gaps, because a folder that outlived a crash is newer than the file.
func (l logins) restore(ctx context.Context, instance launcher.Instance, kept *savedstate.State) error {
	endpoint := devtools.Local(instance.Port)
	if err := kept.FillIn(ctx, endpoint, l.board.notice); err != nil {
		return notYetSignedIn(l.profile, err)
	}
	return atomicfile.WriteQuick(l.restoredPath(), []byte(instance.BrowserID))
}

func (l logins) saveKept(ctx context.Context, browser *Browser) error {
	p := l.profile
	kept, err := l.readKept() // also keeps a mistyped key from locking the logins away
	if err == nil && !l.isRestored(browser.Instance) {
		err = l.restore(ctx, browser.Instance, kept)
	}
	if err != nil {
		return err
	}
	state, err := l.board.StateSource(browser).Capture(ctx, savedstate.Scope{})
	if err != nil {
		return err
	}
	if err := state.WriteEncrypted(ctx, lastrun.StateFile(p.DataDir), l.board.StateKeys()); err != nil {
		return err
	}
	if state.LeftOut == nil {
		return os.RemoveAll(l.incompletePath())
	}
	return atomicfile.Write(l.incompletePath(), nil)
}

func (l logins) noteAccounts(ctx context.Context, local launcher.Local) {
	briefly, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	if status := local.Inspect(briefly); status.State == Running && status.Instance.StartedByBP {
		lastrun.NoteAccounts(ctx, localFinding(l.profile, status).browser.Endpoint, l.board.StateDir(l.profile))
	}
}

// stop stops a local browser, and deletes a temporary folder once nothing in it is needed.
func (l logins) stop(ctx context.Context, local launcher.Local) (launcher.Ending, error) {
	p := l.profile
	keep := keepOf(p)
	if keep != config.KeepNothing && !p.Temp {
		l.noteAccounts(ctx, local)
	}
	if keep == config.KeepAll {
		return local.Stop(ctx)
	}
	unlock, err := l.lock(ctx)
	if err != nil {
		return launcher.WasStopped, err
	}
	defer unlock()

	var unsaved error
	if keep == config.KeepState {
		status := local.Inspect(ctx)
		if unsaved = status.Err; status.State == Running && status.Instance.StartedByBP {
			unsaved = l.saveKept(ctx, localFinding(p, status).browser)
		}
	}
	ending, err := local.Stop(ctx)
	_, missing := os.Lstat(l.runDir())
	_, notMarked := os.Lstat(l.incompletePath())
	switch {
	case err != nil:
		return ending, err
	case notMarked == nil && (unsaved == nil || ending == launcher.WasStopped):
		l.board.Noticef("A saved state cannot hold all that %q has stored, so its folder %s is kept, unencrypted.", p.Name, l.runDir())
		return ending, nil
	case unsaved == nil || missing != nil:
		return ending, datadir.Discard(l.runDir())
	case ending == launcher.WasStopped:
		l.board.Noticef("%q ended without a save, so its logins are still unencrypted in %s; start and stop it to save them.", p.Name, l.runDir())
		return ending, nil
	}
	return ending, fmt.Errorf("%q has stopped, but its state was not saved: %w. Nothing is lost: the last saved state and the folder %s are kept, and the next start uses both",
		p.Name, unsaved, l.runDir())
}
