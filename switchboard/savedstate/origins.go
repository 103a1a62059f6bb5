package savedstate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

// settingsStub has the settings page's powers, and none of its megabytes of script.
const settingsStub = "chrome://settings/strings.m.js"

var errNoSettings = errors.New("the browser has no settings page to ask")

// inventory says where a browser may hold storage.
type inventory struct {
	origins []string
	// open holds the origins that have a tab, frame or worker, and so may change at any moment.
	open map[string]bool
	// onDisk is the localStorage in the browser's files, or nil if they were not read.
	onDisk map[string][]Item
}

// takeInventory lists the origins in scope. CDP has no such list, but the settings
// page does. The headless shell has no settings page, so there the list comes from its files.
func (s Source) takeInventory(ctx context.Context, scope Scope) (inventory, error) {
	found := inventory{open: map[string]bool{}}
	targets, err := s.Browser.Targets(ctx)
	if err != nil {
		return found, err
	}
	for _, target := range targets {
		if origin, ok := webOrigin(target.URL); ok {
			found.open[origin] = true
		}
	}
	addresses, err := s.askSettings(ctx)
	if errors.Is(err, errNoSettings) && ctx.Err() == nil {
		addresses, found.onDisk, err = s.listFromFiles(ctx)
	}
	for _, address := range slices.AppendSeq(addresses, maps.Keys(found.open)) {
		if origin, ok := webOrigin(address); ok && origin != markerOrigin && scope.hasHost(Origin{Origin: origin}.host()) {
			found.origins = append(found.origins, origin)
		}
	}
	slices.Sort(found.origins)
	found.origins = slices.Compact(found.origins)
	return found, err
}

func (s Source) askSettings(ctx context.Context) (addresses []string, err error) {
	err = s.Browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		var loaded page.NavigateReply
		if err := tab.Call(ctx, "Page.navigate", page.NewNavigateArgs(settingsStub), &loaded); err != nil || loaded.ErrorText != nil {
			return errors.Join(err, errNoSettings)
		}
		if err := callScript(ctx, tab, storageScript, &addresses, "listOrigins"); err != nil || addresses == nil {
			return errors.Join(err, errNoSettings)
		}
		return nil
	})
	return addresses, err
}

func (s Source) listFromFiles(ctx context.Context) (addresses []string, onDisk map[string][]Item, err error) {
	if s.ProfileDir == "" {
		s.Notice("This remote browser cannot list its sites, so storage is covered only for those that are open in a tab.")
		return nil, nil, nil
	}
	if onDisk, err = s.readCommitted(ctx); err != nil {
		return nil, nil, fmt.Errorf("cannot list the sites in %s: %w; try again", s.storageDir(), err)
	}
	// An origin's databases are in a folder named like https_example.com_0, where 0 is the default port.
	folderName := regexp.MustCompile(`^(https?)_(.+)_(\d+)(\.indexeddb\.\w+)?$`)
	entries, _ := os.ReadDir(filepath.Join(s.ProfileDir, "IndexedDB"))
	for _, entry := range entries {
		if parts := folderName.FindStringSubmatch(entry.Name()); parts != nil {
			host := parts[2]
			if strings.HasPrefix(host, "[") {
				host = strings.ReplaceAll(host, "_", ":")
			}
			addresses = append(addresses, strings.TrimSuffix(parts[1]+"://"+host+":"+parts[3], ":0"))
		}
	}
	return slices.AppendSeq(addresses, maps.Keys(onDisk)), onDisk, nil
}

// readCommitted reads the localStorage files once they have the newest login in them.
func (s Source) readCommitted(ctx context.Context) (map[string][]Item, error) {
	if err := s.awaitCommit(ctx); err != nil {
		return nil, err
	}
	return readStorageFiles(s.storageDir())
}
