package savedstate

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/syndtr/goleveldb/leveldb/journal"

	"bp/devtools"
)

const (
	markerOrigin = "https://bp.invalid"
	// commitPatience ends the wait for a browser that keeps its storage in another form.
	commitPatience = 10 * time.Second
	commitPoll     = 25 * time.Millisecond
)

var errNotCommitted = errors.New("the browser's localStorage did not appear in its files")

func (s Source) storageDir() string {
	return filepath.Join(s.ProfileDir, "Local Storage", "leveldb")
}

// AwaitStorageCommit returns once what pages have put in localStorage is on disk.
func (s Source) AwaitStorageCommit(ctx context.Context) error {
	if s.ProfileDir == "" {
		return nil
	}
	if err := s.awaitCommit(ctx); !errors.Is(err, errNotCommitted) {
		return err
	}
	return nil // the wait was far longer than a commit takes
}

// awaitCommit makes one more change, and waits to see it in the files. No call
// hastens a commit, but a browser that bp started writes each change a second after it was made.
func (s Source) awaitCommit(ctx context.Context) error {
	marker := rand.Text()
	return AtOrigin(ctx, s.Browser, markerOrigin, func(tab *devtools.Conn) error {
		err := callScript(ctx, tab, storageScript, nil, "write", markerOrigin, []map[string]string{{"name": marker, "value": ""}}, false)
		for giveUp := time.Now().Add(commitPatience); err == nil && !s.isLogged(marker); {
			if err = ctx.Err(); err == nil && time.Now().After(giveUp) {
				err = errNotCommitted
			}
			time.Sleep(commitPoll)
		}
		return errors.Join(err, callScript(ctx, tab, storageScript, nil, "write", markerOrigin, []Item{}, false))
	})
}

func (s Source) isLogged(marker string) bool {
	entries, _ := os.ReadDir(s.storageDir())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".log" {
			continue
		}
		log, _ := os.ReadFile(filepath.Join(s.storageDir(), entry.Name()))
		records := journal.NewReader(bytes.NewReader(log), nil, false, false)
		for record, err := records.Next(); err == nil; record, err = records.Next() {
			if batch, _ := io.ReadAll(record); bytes.Contains(batch, []byte(marker)) {
				return true
			}
		}
	}
	return false
}
