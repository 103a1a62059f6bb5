package savedstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/journal"
	"github.com/syndtr/goleveldb/leveldb/storage"
	"github.com/syndtr/goleveldb/leveldb/table"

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
	stored := storedOrigins{}
	dir := filepath.Join(s.ProfileDir, "Local Storage", "leveldb")
	for _, kind := range []struct {
		suffix string
		read   func([]byte) error
	}{{".log", stored.readLog}, {".ldb", stored.readTable}} { // in this order, since a log turns into a table
		entries, _ := os.ReadDir(dir) // missing until a page stores something
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != kind.suffix {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err == nil {
				err = kind.read(data)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("cannot list the sites in %s: %w; try again", dir, err)
			}
		}
	}
	for origin := range stored {
		addresses = append(addresses, origin)
	}
	return addresses, nil
}

// storedOrigins reads a LevelDB file by file, since the browser holds its lock. Each origin has a key "META:origin".
type storedOrigins map[string]bool

func (s storedOrigins) Put(key, _ []byte) {
	if origin, ok := bytes.CutPrefix(key, []byte("META:")); ok {
		s[string(origin)] = true
	}
}

func (storedOrigins) Delete([]byte) {} // an origin too many only costs a visit

func (s storedOrigins) readLog(data []byte) error {
	const batchHeader = 12
	records := journal.NewReader(bytes.NewReader(data), nil, false, true)
	for {
		record, err := records.Next()
		if err != nil {
			return nil // the end, or a record that is still being written
		}
		var batch leveldb.Batch
		if body, err := io.ReadAll(record); err == nil && len(body) > batchHeader && batch.Load(body[batchHeader:]) == nil {
			_ = batch.Replay(s)
		}
	}
}

func (s storedOrigins) readTable(data []byte) error {
	const keyTrailer = 8
	reader, err := table.NewReader(bytes.NewReader(data), int64(len(data)), storage.FileDesc{}, nil, nil, nil)
	if err != nil {
		return err
	}
	defer reader.Release()
	entries := reader.NewIterator(nil, nil)
	defer entries.Release()
	for entries.Next() {
		s.Put(entries.Key()[:max(0, len(entries.Key())-keyTrailer)], nil)
	}
	return entries.Error()
}
