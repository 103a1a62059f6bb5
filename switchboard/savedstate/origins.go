package savedstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

// settingsStub has the settings page's powers, and none of its megabytes of script.
const settingsStub = "chrome://settings/strings.m.js"

var errNoSettings = errors.New("the browser has no settings page to ask")

// storageOrigins lists every origin that may have localStorage. CDP has no
// such list, but the settings page does. The headless shell has no settings
// page, so there the list comes from its files and open tabs.
func (s Source) storageOrigins(ctx context.Context) ([]string, error) {
	var addresses []string
	err := s.Browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		var loaded page.NavigateReply
		if err := tab.Call(ctx, "Page.navigate", page.NewNavigateArgs(settingsStub), &loaded); err != nil || loaded.ErrorText != nil {
			return errors.Join(err, errNoSettings)
		}
		if err := callScript(ctx, tab, &addresses, "listOrigins"); err != nil || addresses == nil {
			return errors.Join(err, errNoSettings)
		}
		return nil
	})
	if errors.Is(err, errNoSettings) && ctx.Err() == nil {
		addresses, err = s.originsWithoutSettings(ctx)
	}
	var origins []string
	for _, address := range addresses {
		if origin, ok := webOrigin(address); ok {
			origins = append(origins, origin)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins), err
}

func (s Source) originsWithoutSettings(ctx context.Context) (addresses []string, err error) {
	targets, err := s.Browser.Targets(ctx)
	if err != nil {
		return nil, err
	}
	for _, target := range targets {
		addresses = append(addresses, target.URL)
	}
	if s.ProfileDir == "" {
		s.Notice("This remote browser cannot list its sites, so localStorage is saved only for those that are open in a tab.")
		return addresses, nil
	}
	if err := s.AwaitStorageCommit(ctx); err != nil { // the site of the newest login is not in the files yet
		return nil, err
	}
	dir := s.storageDir()
	err = eachLevelDBKey(dir, func(key []byte) {
		if origin, ok := bytes.CutPrefix(key, []byte("META:")); ok {
			addresses = append(addresses, string(origin))
		}
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list the sites in %s: %w; try again", dir, err)
	}
	return addresses, nil
}
