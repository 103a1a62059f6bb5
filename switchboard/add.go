package switchboard

import (
	"context"
	"fmt"
	"slices"

	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// Add writes a new profile to the config, and returns a board that knows it.
// A local profile gets a free port unless members has one.
func (b *Board) Add(ctx context.Context, name string, members ...config.Member) (*Board, error) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(members, func(m config.Member) bool { return slices.Contains(names, m.Name) })
	}
	if has("host", "ssh") && !has("port") {
		return nil, fault.Usage.Errorf("bp cannot guess the port of a remote browser, and a wrong one could be another browser's; give it, as in --port 9222")
	}
	var reused bool
	edited, err := config.Edit(ctx, b.Config.Paths, func(now *config.Config) (*config.Config, error) {
		all := members
		if !has("port", "url", "tunnel") {
			all = slices.Concat([]config.Member{{Name: "port", Value: b.FreePort(now)}}, members)
		}
		after, err := now.WithProfile(name, all...)
		if err != nil || after.Find(name).IsRemote() {
			return after, err
		}
		added := after.Find(name)
		if reused, err = datadir.IsUsed(added.DataDir, added.Launch.ProfileDirectory); err != nil {
			return nil, fmt.Errorf("nothing was added: %w", err)
		}
		return after, nil
	})
	if err != nil {
		return nil, err
	}
	added := edited.Find(name)
	if reused {
		b.Noticef("%s reuses the data folder %s, and any logins in it.", name, added.DataDir)
	}
	if has("port") && !added.IsRemote() && !launcher.PortIsFree(added.Port) {
		b.Noticef("Something listens on port %d now; bp will use it only if it is a browser on %s.", added.Port, added.DataDir)
	}
	return b.With(edited), nil
}
