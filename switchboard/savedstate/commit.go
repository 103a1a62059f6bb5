package savedstate

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"time"

	"bp/devtools"
)

const (
	markerOrigin = "https://bp.invalid"
	// commitPatience ends the wait for a browser that keeps its storage in another form.
	commitPatience = 10 * time.Second
	commitPoll     = 50 * time.Millisecond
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
	isCommitted := s.watchFor(marker)
	return AtOrigin(ctx, s.Browser, markerOrigin, func(tab *devtools.Conn) error {
		err := callScript(ctx, tab, storageScript, nil, "write", markerOrigin, []map[string]string{{"name": marker, "value": ""}}, false)
		for giveUp := time.Now().Add(commitPatience); err == nil && !isCommitted(); {
			if err = ctx.Err(); err == nil && time.Now().After(giveUp) {
				err = errNotCommitted
			}
			time.Sleep(commitPoll)
		}
		return errors.Join(err, callScript(ctx, tab, storageScript, nil, "write", markerOrigin, []Item{}, false))
	})
}

// watchFor returns a function that reports whether the marker is in the files. That reads
// only the logs, unless the manifest has changed, as it does when a full log becomes a table.
func (s Source) watchFor(marker string) (isCommitted func() bool) {
	dir := s.storageDir()
	_, known, _ := readManifest(dir)
	return func() bool {
		found := records{}
		if _, manifest, _ := readManifest(dir); bytes.Equal(manifest, known) {
			_ = replayLogs(dir, found) // the next call tries again
		} else if all, err := readLevelDB(dir); err == nil {
			found, known = all, manifest
		}
		_, ok := found["_"+markerOrigin+"\x00\x01"+marker]
		return ok
	}
}
