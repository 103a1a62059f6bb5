package switchboard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
	"bp/switchboard/savedstate"
)

// check refuses a launch that an edit of the config would leave without the profile's logins.
func (l logins) check() error {
	p := l.profile
	if p.IsPath || p.Temp {
		return nil
	}
	stateDir := l.board.StateDir(p)
	keptBy := lastrun.KeptBy(p, stateDir)
	if p.Keep == config.KeepNothing {
		if keptBy != "" {
			l.board.Noticef(`%s keeps nothing, so it starts signed out. Its earlier logins stay in %s, and come back with "keep": %q.`, p.Name, p.DataDir, keptBy)
		}
		return nil
	}
	if err := lastrun.CheckMoved(l.board.Config, p, stateDir, l.board.notice); err != nil {
		return err
	}
	if keptBy != "" && keptBy != p.Keep {
		err := fault.Usage.Errorf(`the logins of %q are stored as for "keep": %q, so with %q it would start without them`, p.Name, keptBy, p.Keep)
		return fault.Advise(err, "%s carries them over", fault.Run("set", p.Name).With("keep", string(p.Keep)))
	}
	return lastrun.Of(l.board.Config, p).Write(stateDir)
}

func (l logins) hasImport() bool {
	_, err := os.Lstat(lastrun.ImportFile(l.board.StateDir(l.profile)))
	return err == nil && keepOf(l.profile) != config.KeepNothing
}

// readImport returns the logins that a clone or a change of "keep" has left for the next start, or nil.
func (l logins) readImport() (*savedstate.State, error) {
	if !l.hasImport() {
		return nil, nil
	}
	state, err := savedstate.Read(lastrun.ImportFile(l.board.StateDir(l.profile)), l.board.StateKeys())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%q would start without its logins: %w", l.profile.Name, err)
	}
	return &state, nil
}

// finishImport gives them to the browser. The file goes last, so that a start that is cut short can be repeated.
func (l logins) finishImport(ctx context.Context, status launcher.Status, state *savedstate.State) error {
	p := l.profile
	browser := localFinding(p, status).browser
	err := state.Import(ctx, browser.Endpoint, l.board.notice)
	if err == nil && keepOf(p) == config.KeepState {
		err = l.saveKept(ctx, browser)
	} else if err == nil {
		err = browser.FlushCookies(ctx)
	}
	if err != nil {
		return notYetSignedIn(p, err)
	}
	return os.Remove(lastrun.ImportFile(l.board.StateDir(p)))
}

func notYetSignedIn(p *config.Profile, cause error) error {
	err := fmt.Errorf("%q is running, but not yet with all its logins: %w", p.Name, cause)
	return fault.Advise(err, "run %s, which allows for many sites", fault.Run("start", p.Name).With("timeout", "10m"))
}
