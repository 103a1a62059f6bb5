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

const (
	// settingsStub has the settings page's powers, and none of its megabytes of script.
	settingsStub = "chrome://settings/strings.m.js"
	// databasesStub is likewise a script of the page about IndexedDB. That page itself would take over the connection to the list.
	databasesStub = "chrome://indexeddb-internals/indexed_db_internals.mojom-webui.js"
)

var errNoPage = errors.New("the browser has no such page to ask")

// inventory says where a browser may hold storage.
type inventory struct {
	origins []string
	// needsVisit holds the origins that have IndexedDB, and those that are open and so may change at any moment.
	needsVisit map[string]bool
	// onDisk is the localStorage in the browser's files, or nil if they were not read.
	onDisk map[string][]Item
}

// takeInventory lists the origins in scope. CDP has no such list, but the browser's own
// pages do. The headless shell has no such pages, so there the list comes from its files.
func (s Source) takeInventory(ctx context.Context, scope Scope) (found inventory, err error) {
	var active []string
	stored, err := s.askPage(ctx, settingsStub, "listOrigins")
	switch {
	case s.ProfileDir != "":
		if active = s.databaseFolders(); errors.Is(err, errNoPage) && ctx.Err() == nil {
			found.onDisk, err = s.readCommitted(ctx)
			stored = slices.Collect(maps.Keys(found.onDisk))
		}
	case err == nil: // the settings page omits databases that no page has touched since the browser started
		active, err = s.askPage(ctx, databasesStub, "listDatabaseOrigins")
	}
	if errors.Is(err, errNoPage) && ctx.Err() == nil {
		s.Notice("This remote browser cannot list all its sites, so the storage of one that is not open in a tab may be left out.")
	} else if err != nil {
		return found, fmt.Errorf("cannot list the browser's sites: %w; try again", err)
	}
	targets, err := s.Browser.Targets(ctx)
	for _, target := range targets {
		active = append(active, target.URL)
	}
	found.needsVisit = map[string]bool{}
	for i, address := range slices.Concat(active, stored) {
		if origin, ok := webOrigin(address); ok && origin != markerOrigin && scope.hasOrigin(Origin{Origin: origin}) {
			found.needsVisit[origin] = found.needsVisit[origin] || i < len(active)
		}
	}
	found.origins = slices.Sorted(maps.Keys(found.needsVisit))
	return found, err
}

// askPage calls a method of storage.js in one of the browser's own pages.
func (s Source) askPage(ctx context.Context, address, method string) (origins []string, err error) {
	err = s.Browser.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		var loaded page.NavigateReply
		if err := tab.Call(ctx, "Page.navigate", page.NewNavigateArgs(address), &loaded); err != nil || loaded.ErrorText != nil {
			return errors.Join(err, errNoPage)
		}
		if err := callScript(ctx, tab, storageScript, &origins, method); err != nil || origins == nil {
			return errors.Join(err, errNoPage)
		}
		return nil
	})
	return origins, err
}

// databaseFolders lists the origins that have IndexedDB. Each has a folder named like https_example.com_0, where 0 is the default port.
func (s Source) databaseFolders() (origins []string) {
	folderName := regexp.MustCompile(`^(https?)_(.+)_(\d+)(\.indexeddb\.\w+)?$`)
	entries, _ := os.ReadDir(filepath.Join(s.ProfileDir, "IndexedDB"))
	for _, entry := range entries {
		if parts := folderName.FindStringSubmatch(entry.Name()); parts != nil {
			host := parts[2]
			if strings.HasPrefix(host, "[") {
				host = strings.ReplaceAll(host, "_", ":")
			}
			origins = append(origins, strings.TrimSuffix(parts[1]+"://"+host+":"+parts[3], ":0"))
		}
	}
	return origins
}

// readCommitted reads the localStorage files once they have the newest login in them.
func (s Source) readCommitted(ctx context.Context) (map[string][]Item, error) {
	if err := s.awaitCommit(ctx); err != nil {
		return nil, err
	}
	return readStorageFiles(s.storageDir())
}
