package savedstate

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

//go:embed storage.js
var storageScript string

// fewOrigins are visited sooner than the browser's files can be waited for.
const fewOrigins = 24

// Source is a browser to take a state from.
type Source struct {
	Browser *devtools.Endpoint
	// ProfileDir is the browser's profile folder, if that is on this machine.
	ProfileDir string
	// CommitsPromptly is true for a browser that bp started, whose files are at most a second behind its pages.
	CommitsPromptly bool
	// Notice is told of anything that had to be left out.
	Notice func(string)
}

// Capture reads the cookies, localStorage and IndexedDB that lie in scope.
func (s Source) Capture(ctx context.Context, scope Scope) (state State, err error) {
	if state.Origins, err = s.captureOrigins(ctx, scope); err != nil {
		return State{}, err
	}
	// Last, because sites renew them and the newest count.
	if state.Cookies, err = Cookies(ctx, s.Browser); err != nil {
		return State{}, err
	}
	if scope.noGoogle && state.HasGoogleLogin() {
		s.Notice("Google's cookies are left out, since a copy can sign the original out; --site google.com takes them.")
	}
	state = state.Narrow(scope)
	state.Origins = slices.DeleteFunc(state.Origins, func(o Origin) bool {
		state.LeftOut = append(state.LeftOut, o.leftOut...)
		return len(o.LocalStorage) == 0 && !o.hasDatabases()
	})
	state.Cookies = slices.DeleteFunc(state.Cookies, func(c Cookie) bool {
		if c.stuck {
			state.LeftOut = append(state.LeftOut, fmt.Sprintf("The cookie %q of %s is left out, since it is not UTF-8 or its path is too long, and no browser could be given it.", c.Name, c.Host()))
		}
		return c.stuck
	})
	for _, text := range state.LeftOut {
		s.Notice(text)
	}
	return state, nil
}

// captureOrigins visits as few origins as it can, since each site costs the browser a process.
// Where there are many, it takes the localStorage of those with no open page and no IndexedDB from the browser's files.
func (s Source) captureOrigins(ctx context.Context, scope Scope) ([]Origin, error) {
	found, err := s.takeInventory(ctx, scope)
	if err != nil {
		return nil, err
	}
	if !s.CommitsPromptly {
		found.onDisk = nil
	} else if found.onDisk == nil && len(found.origins) > fewOrigins {
		if found.onDisk, err = s.readCommitted(ctx); err != nil {
			found.onDisk = nil // the visits give the same, only later
		}
	}
	origins := make([]Origin, len(found.origins))
	var toVisit []*Origin
	for i, address := range found.origins {
		origins[i] = Origin{Origin: address, LocalStorage: found.onDisk[address], IndexedDB: json.RawMessage(noDatabases)}
		if found.needsVisit[address] || found.onDisk[address] == nil {
			toVisit = append(toVisit, &origins[i])
		}
	}
	err = visit(ctx, s.Browser, toVisit, Progress{}, func(ctx context.Context, page *devtools.Conn, o *Origin) error {
		if err := callScript(ctx, page, storageScript, &o.LocalStorage, "read", o.Origin); err != nil {
			return err
		}
		return o.readDatabases(ctx, page)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read %w", err)
	}
	return origins, nil
}

// AtRisk lists the hosts whose cookies or storage a load of the state would overwrite or delete.
func (s Source) AtRisk(ctx context.Context, state State) ([]string, error) {
	held, err := state.Displaced(ctx, s.Browser)
	if err != nil || len(held.Cookies) > 0 || len(state.Origins) == 0 {
		return held.Hosts(), err
	}
	s.Notice = func(string) {}
	stored, err := s.captureOrigins(ctx, Scope{sites: state.Hosts()})
	inState := map[string]Origin{}
	for _, origin := range state.Origins {
		inState[origin.Origin] = origin
	}
	for _, origin := range stored {
		if loaded, ok := inState[origin.Origin]; ok && (len(origin.LocalStorage) > 0 || origin.hasDatabases() && loaded.IndexedDB != nil) {
			held.Origins = append(held.Origins, origin)
		}
	}
	return held.Hosts(), err
}
