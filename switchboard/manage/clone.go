package manage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/change"
	"bp/switchboard/config"
	"bp/switchboard/ports"
	"bp/switchboard/savedstate"
)

// manyOrigins is more than a first start should have to load under its own deadline.
const manyOrigins = 20

// CloneOptions say what a clone takes along.
type CloneOptions struct {
	// Sites are those whose logins are copied. With none, all but Google's are.
	Sites []string
	// Members are set in the new profile, in place of the original's.
	Members []config.Member
}

// Clone adds a profile with another's launch settings and a copy of its logins.
// It returns a board that knows the new profile, and what was copied.
func Clone(ctx context.Context, b *switchboard.Board, from *config.Profile, name string, opts CloneOptions) (*switchboard.Board, savedstate.State, error) {
	var state savedstate.State
	scope, err := savedstate.ForCopy(opts.Sites)
	if err != nil {
		return nil, state, err
	}
	if _, err := withClone(b.Config, from, name, opts.Members); err != nil {
		return nil, state, err
	}
	if state, err = capture(ctx, b, from, scope); err != nil {
		return nil, state, fmt.Errorf("nothing was added: %w", err)
	}
	if len(opts.Sites) > 0 && state.IsEmpty() {
		err := fmt.Errorf("%s holds nothing for %s, so nothing was added", from.Name, strings.Join(opts.Sites, ", "))
		return nil, state, fault.Advise(err, "%s lists its sites", fault.Run("accounts").With("profile", from.Name))
	}
	b, err = b.Apply(ctx, func(now *config.Config, begin func(change.Change) error) (*config.Config, error) {
		after, err := withClone(now, from, name, opts.Members)
		if err == nil {
			err = clearName(b, after.Find(name))
		}
		if err == nil {
			err = begin(change.Change{Name: name})
		}
		if err != nil {
			return nil, err
		}
		return after, leaveForNextStart(ctx, b, after, after.Find(name), state)
	})
	if err == nil && len(state.Origins) > manyOrigins {
		err = loadNow(ctx, b, b.Config.Find(name))
	}
	return b, state, err
}

func loadNow(ctx context.Context, b *switchboard.Board, p *config.Profile) error {
	_, err := b.Start(ctx, p, switchboard.Headless)
	if err == nil {
		err = b.StopForNow(ctx, p)
	}
	if err != nil {
		return fmt.Errorf("%q has been added, and gets its logins when it next starts: %w", p.Name, err)
	}
	return nil
}

// withClone returns the config with the new profile in it, or says why there cannot be one.
func withClone(c *config.Config, from *config.Profile, name string, given []config.Member) (*config.Config, error) {
	members := []config.Member{{Name: "port", Value: ports.Free(c)}}
	if !from.IsPath {
		written, err := c.Written(from.Name)
		if err != nil {
			return nil, err
		}
		members = append(members, slices.DeleteFunc(written, func(m config.Member) bool { return !isCloned(m.Name, from) })...)
	}
	if slices.ContainsFunc(given, func(m config.Member) bool {
		return slices.Contains([]string{"attach", "host", "ssh", "tunnel", "url"}, m.Name)
	}) {
		return nil, fault.Usage.Errorf("a clone is a browser on this machine; for a remote one, add it, and then use `bp state save` and `bp state load`")
	}
	members = slices.DeleteFunc(members, func(m config.Member) bool { return has(given, m.Name) })
	after, err := c.WithProfile(name, append(members, given...)...)
	if err != nil {
		return nil, err
	}
	if after.Find(name).Keep == config.KeepNothing {
		err := fault.Usage.Errorf(`with "keep": "nothing" the clone would lose its logins`)
		return nil, fault.Advise(err, "pass %s, and %s if it should not last", fault.Retry("keep", "all"), fault.Retry("temp", ""))
	}
	return after, checkDestination(nil, after.Find(name))
}

// isCloned is false for what says which profile this is, where it is, or what bp does with it unasked.
func isCloned(member string, from *config.Profile) bool {
	switch member {
	case "port", "data_dir", "profile_directory", "color", "note", "folders", "keep_alive", "health", "temp", "host", "ssh", "tunnel", "url", "attach":
		return false
	case "users": // who may reach a profile's logins is decided for each
		return false
	case "private", "idle_stop":
		return !from.IsRemote()
	case "keep":
		return from.Keep != config.KeepNothing
	}
	return true
}
