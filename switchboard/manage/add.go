// Package manage adds, changes, renames, copies and removes profiles, and frees their space.
package manage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/datadir"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/lastrun"
	"bp/switchboard/ports"
)

// Timeout is a deadline for work that visits every site of a profile, of which there may be thousands.
const Timeout = 10 * time.Minute

// Add writes a new profile to the config, and returns a board that knows it.
// A local profile gets a free port unless members has one.
func Add(ctx context.Context, b *switchboard.Board, name string, members ...config.Member) (*switchboard.Board, error) {
	if has(members, "host", "ssh") && !has(members, "port") {
		return nil, fault.Usage.Errorf("bp cannot guess the port of a remote browser, and a wrong one could be another browser's; give it, as in --port 9222")
	}
	var reused bool
	edited, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) {
		all := members
		if !has(members, "port", "url", "tunnel") {
			all = slices.Concat([]config.Member{{Name: "port", Value: ports.Free(now)}}, members)
		}
		after, err := now.WithProfile(name, all...)
		if err != nil || after.Find(name).IsRemote() {
			return after, err
		}
		added := after.Find(name)
		if reused, err = datadir.IsUsed(added.DataDir, added.Launch.ProfileDirectory); err != nil {
			return nil, fmt.Errorf("nothing was added: %w", err)
		}
		record := lastrun.Of(after, added) // so that its first start does not take it for a renamed profile
		record.Keep = lastrun.KeptBy(added, b.StateDir(added))
		return after, record.Write(b.StateDir(added))
	})
	if err != nil {
		return nil, err
	}
	added := edited.Find(name)
	if reused {
		b.Noticef("%s reuses the data folder %s, and any logins in it.", name, added.DataDir)
	}
	if has(members, "port") && !added.IsRemote() && !launcher.PortIsFree(added.Port) {
		b.Noticef("Something listens on port %d now; bp will use it only if it is a browser on %s.", added.Port, added.DataDir)
	}
	return b.With(edited), nil
}

func has(members []config.Member, names ...string) bool {
	return slices.ContainsFunc(members, func(m config.Member) bool { return slices.Contains(names, m.Name) })
}
