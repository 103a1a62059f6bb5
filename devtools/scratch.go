package devtools

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bp/internal/atomicfile"
)

// An open scratch tab has a note, which its process keeps locked. A note whose lock is free is a killed process's.
const (
	noteSuffix = ".tab"
	lockSuffix = ".lock"
)

// WithScratchTab runs work in a new blank background tab, and closes the tab even when ctx has ended.
func (e *Endpoint) WithScratchTab(ctx context.Context, work func(tab *Conn) error) error {
	id, err := e.openScratchTab(ctx)
	if err != nil {
		return err
	}
	return e.workIn(ctx, id, work)
}

func (e *Endpoint) workIn(ctx context.Context, id string, work func(tab *Conn) error) (err error) {
	release := e.noteScratchTab(id)
	defer func() {
		closeErr := e.CloseTabs(context.WithoutCancel(ctx), id)
		if release(closeErr == nil); !errors.Is(err, ErrConnLost) {
			err = errors.Join(err, closeErr)
		}
	}()
	tab, err := e.DialTarget(ctx, id)
	if err != nil {
		return err
	}
	defer tab.Close()
	return work(tab)
}

// openScratchTab outlasts ctx for a while: the browser makes the tab anyway, and only its reply says which to close.
func (e *Endpoint) openScratchTab(ctx context.Context) (id string, err error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	opening, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(StepTimeout, cancel) })()
	if id, err = e.OpenBackgroundTab(opening); opening.Err() != nil {
		err = ctx.Err()
	}
	return id, err
}

// noteScratchTab fails in silence, since a full disk must not stand in the way of the work.
func (e *Endpoint) noteScratchTab(id string) (release func(closed bool)) {
	dir := e.scratchDir.Load()
	if dir == nil {
		return func(bool) {}
	}
	note := filepath.Join(*dir, url.QueryEscape(id)+noteSuffix)
	_ = os.MkdirAll(*dir, 0o700)
	lock := flock.New(note + lockSuffix)
	if held, _ := lock.TryLock(); held {
		_ = atomicfile.WriteQuick(note, nil)
	}
	return func(closed bool) { releaseNote(lock, closed) }
}

func releaseNote(lock *flock.Flock, settled bool) {
	if _ = lock.Unlock(); settled {
		_ = os.Remove(strings.TrimSuffix(lock.Path(), lockSuffix))
		_ = os.Remove(lock.Path())
	}
}

// TendScratchTabs has the endpoint note its scratch tabs in a folder, and closes those that killed processes noted there.
func (e *Endpoint) TendScratchTabs(ctx context.Context, dir string) {
	e.scratchDir.Store(&dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		escaped, isNote := strings.CutSuffix(entry.Name(), noteSuffix)
		id, err := url.QueryUnescape(escaped)
		if !isNote || err != nil || e.SocketOnly() {
			continue
		}
		lock := flock.New(filepath.Join(dir, entry.Name()+lockSuffix))
		if abandoned, _ := lock.TryLock(); abandoned {
			e.closeUntouched(ctx, id)
			releaseNote(lock, ctx.Err() == nil)
		}
	}
}

// closeUntouched spares a tab in which someone has clicked or typed since.
func (e *Endpoint) closeUntouched(ctx context.Context, id string) {
	tab, err := e.DialTarget(ctx, id)
	if err != nil {
		return
	}
	defer tab.Close()
	glance, cancel := context.WithTimeout(ctx, 2*time.Second) // a tab that still waits for its site does not answer
	defer cancel()
	var touched struct{ Result struct{ Value bool } }
	_ = tab.Call(glance, "Runtime.evaluate", map[string]string{"expression": "navigator.userActivation.hasBeenActive"}, &touched)
	if !touched.Result.Value {
		_ = e.CloseTabs(ctx, id)
	}
}
