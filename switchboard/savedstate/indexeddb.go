package savedstate

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/mafredri/cdp/protocol/storage"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

//go:embed indexeddb.js
var indexedDBScript string

// maxIndexedDBBytes is the most that is read of one origin. Encoded, more would not fit in a page's longest string.
const maxIndexedDBBytes = 128 << 20

const noDatabases = "[]"

func (o Origin) hasDatabases() bool {
	return bytes.ContainsRune(o.IndexedDB, '{')
}

// checkDatabases checks the outline. The browser judges the records, before it deletes anything.
func (o Origin) checkDatabases() error {
	var databases []struct {
		Name    *string
		Version float64
		Stores  []struct{ Name *string }
	}
	if o.IndexedDB != nil && json.Unmarshal(o.IndexedDB, &databases) != nil {
		return errors.New(`has an "indexedDB" that is not a list of databases`)
	}
	for i, database := range databases {
		if database.Name == nil || database.Version < 1 || database.Stores == nil {
			return fmt.Errorf(`has a database, number %d, that lacks a "name", "version" or "stores"`, i+1)
		}
	}
	return nil
}

// holdsDatabases runs in a page of the origin.
func holdsDatabases(ctx context.Context, page *devtools.Conn) (holds bool, err error) {
	err = callScript(ctx, page, storageScript, &holds, "hasDatabases")
	return holds, err
}

// readDatabases runs in a page of the origin. It notes in the origin what cannot be copied.
func (o *Origin) readDatabases(ctx context.Context, page *devtools.Conn) error {
	if holds, err := holdsDatabases(ctx, page); err != nil || !holds {
		return err
	}
	// Only now: the browser counts no bytes for databases that no page has touched since it started.
	var usage storage.GetUsageAndQuotaReply
	if err := page.Call(ctx, "Storage.getUsageAndQuota", storage.NewGetUsageAndQuotaArgs(o.Origin), &usage); err != nil {
		return err
	}
	for _, part := range usage.UsageBreakdown {
		if part.StorageType == storage.TypeIndexeddb && part.Usage > maxIndexedDBBytes {
			o.IndexedDB, o.leftOut = nil, []string{fmt.Sprintf("The IndexedDB of %s is over the limit of %d MB, and is left out.", o.Origin, maxIndexedDBBytes>>20)}
			return nil
		}
	}
	var found struct {
		Databases json.RawMessage
		LeftOut   []string
	}
	if err := callScript(ctx, page, indexedDBScript, &found, "read"); err != nil {
		return err
	}
	o.IndexedDB = found.Databases
	for _, what := range found.LeftOut {
		o.leftOut = append(o.leftOut, fmt.Sprintf("The IndexedDB of %s holds %s. Such records are left out, and a login may depend on them.", o.Origin, what))
	}
	return nil
}

// writeDatabases runs in a page of the origin. Unless replace is set, it only adds the databases that are missing.
func (o *Origin) writeDatabases(ctx context.Context, page *devtools.Conn, replace bool) error {
	if replace && o.IndexedDB != nil {
		holds, err := holdsDatabases(ctx, page)
		if holds {
			err = o.clearDatabases(ctx, page)
		}
		if err != nil {
			return err
		}
	}
	if !o.hasDatabases() {
		return nil
	}
	return callScript(ctx, page, indexedDBScript, nil, "add", o.IndexedDB)
}

// clearDatabases goes through the browser, since a script would wait for every tab that has one open.
func (o *Origin) clearDatabases(ctx context.Context, page *devtools.Conn) error {
	if err := callScript(ctx, page, indexedDBScript, nil, "rehearse", o.IndexedDB); err != nil {
		return err
	}
	if err := page.Call(ctx, "Storage.clearDataForOrigin", storage.NewClearDataForOriginArgs(o.Origin, string(storage.TypeIndexeddb)), nil); err != nil {
		return err
	}
	// A document that has used IndexedDB may never get an answer to its next request after that.
	return openDocument(ctx, page, o.Origin)
}
