package savedstate

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"os"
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

func (s Source) storageDir() string {
	return filepath.Join(s.ProfileDir, "Local Storage", "leveldb")
}

// AwaitStorageCommit returns once what pages have put in localStorage is on
// disk. No call hastens that, but a browser that bp started writes each change
// a second after it was made. So this makes one more change, and waits to see it.
func (s Source) AwaitStorageCommit(ctx context.Context) error {
	if s.ProfileDir == "" {
		return nil
	}
	marker := rand.Text()
	return AtOrigin(ctx, s.Browser, markerOrigin, func(tab *devtools.Conn) error {
		err := callScript(ctx, tab, nil, "write", markerOrigin, []map[string]string{{"name": marker, "value": ""}}, false)
		for giveUp := time.Now().Add(commitPatience); err == nil && !s.isLogged(marker) && time.Now().Before(giveUp); err = ctx.Err() {
			time.Sleep(commitPoll)
		}
		return errors.Join(err, callScript(ctx, tab, nil, "write", markerOrigin, []Item{}, false))
	})
}

func (s Source) isLogged(name string) (found bool) {
	entries, _ := os.ReadDir(s.storageDir())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".log" {
			log, _ := os.ReadFile(filepath.Join(s.storageDir(), entry.Name()))
			eachLogKey(log, func(key []byte) { found = found || bytes.HasSuffix(key, []byte(name)) })
		}
	}
	return found
}
