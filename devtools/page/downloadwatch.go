package page

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/browser"
	cdptarget "github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
)

// rememberedDownloads bounds the finished downloads that a watcher keeps.
const rememberedDownloads = 100

// downloadWatcher follows all the downloads of one browser, for as long as that runs.
// Only a connection to the whole browser hears of a new tab's download, and of any file's path.
type downloadWatcher struct {
	key    string
	ready  chan struct{} // closed once conn and events, or err, are set
	err    error
	conn   *devtools.Conn
	events *devtools.Events

	// settings is held while the browser is told where to save.
	settings sync.Mutex
	staging  bool

	mu        sync.Mutex
	downloads []*download
	claims    []*downloadClaim
	usualDir  string
	// stagingDir is where the browser saves while bp waits for a download to start. In a folder
	// that two browsers share, both can pick one name, and the later file replaces the earlier.
	stagingDir string
}

// download is what the browser has said of one download.
type download struct {
	Saved
	frameID string
	claim   *downloadClaim
	err     error // why the finished file could not be put in place
}

// downloadWatchers has a watcher for each browser's address.
var downloadWatchers struct {
	sync.Mutex
	byAddress map[string]*downloadWatcher
}

// watchDownloads returns the browser's watcher, which may still be connecting.
func watchDownloads(endpoint *devtools.Endpoint) *downloadWatcher {
	downloadWatchers.Lock()
	defer downloadWatchers.Unlock()
	key := endpoint.Given()
	if known := downloadWatchers.byAddress[key]; known != nil {
		return known
	}
	if downloadWatchers.byAddress == nil {
		downloadWatchers.byAddress = map[string]*downloadWatcher{}
	}
	w := &downloadWatcher{key: key, ready: make(chan struct{})}
	downloadWatchers.byAddress[key] = w
	go w.serve(endpoint)
	return w
}

func (w *downloadWatcher) serve(endpoint *devtools.Endpoint) {
	defer func() {
		downloadWatchers.Lock()
		defer downloadWatchers.Unlock()
		delete(downloadWatchers.byAddress, w.key)
	}()
	w.err = w.connect(endpoint)
	close(w.ready)
	if w.err != nil {
		return
	}
	for {
		select {
		case <-w.events.Ready():
			w.drain()
		case <-w.conn.Done():
			return
		}
	}
}

func (w *downloadWatcher) connect(endpoint *devtools.Endpoint) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), DefaultTimeout)
	defer cancel()
	if w.conn, err = endpoint.DialBrowser(ctx); err != nil {
		return err
	}
	w.events = w.conn.Listen("Browser.downloadWillBegin", "Browser.downloadProgress", "Target.targetCreated", "Target.targetInfoChanged")
	// The one call that turns the events on also sets where a context saves, in place of what
	// another client has set. So it names a throwaway context. The events are those of all contexts.
	var throwaway cdptarget.CreateBrowserContextReply
	if w.conn.Call(ctx, "Target.createBrowserContext", cdptarget.NewCreateBrowserContextArgs().SetDisposeOnDetach(true), &throwaway) != nil {
		return nil // a policy can forbid it; staging turns the events on too
	}
	args := browser.NewSetDownloadBehaviorArgs("default").SetBrowserContextID(throwaway.BrowserContextID).SetEventsEnabled(true)
	if err = w.conn.Call(ctx, "Browser.setDownloadBehavior", args, nil); err == nil {
		err = w.conn.Call(ctx, "Target.disposeBrowserContext", cdptarget.NewDisposeBrowserContextArgs(throwaway.BrowserContextID), nil)
	}
	if err != nil {
		w.conn.Close()
	}
	return err
}

func (w *downloadWatcher) await(ctx context.Context) error {
	select {
	case <-w.ready:
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// drain takes in the events that have come.
func (w *downloadWatcher) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for raw, ok := w.events.Poll(); ok; raw, ok = w.events.Poll() {
		switch raw.Method {
		case "Browser.downloadWillBegin":
			w.noteBeginning(raw)
		case "Browser.downloadProgress":
			w.noteProgress(raw)
		default:
			var changed cdptarget.CreatedReply
			if raw.Decode(&changed) == nil {
				for _, claim := range w.claims {
					claim.noteTarget(changed.TargetInfo, raw.Method == "Target.targetCreated")
				}
			}
		}
		for _, claim := range w.claims {
			claim.run.signal()
		}
	}
}

func (w *downloadWatcher) noteBeginning(raw devtools.Event) {
	var begun browser.DownloadWillBeginReply
	if raw.Decode(&begun) != nil {
		return
	}
	if len(w.downloads) >= rememberedDownloads {
		if oldest := slices.IndexFunc(w.downloads, func(d *download) bool { return d.State != downloadRunning }); oldest >= 0 {
			w.downloads = slices.Delete(w.downloads, oldest, oldest+1)
		}
	}
	d := &download{Saved: Saved{Name: begun.SuggestedFilename, State: downloadRunning, guid: begun.GUID}, frameID: string(begun.FrameID)}
	w.downloads = append(w.downloads, d)
	for _, claim := range w.claims {
		if claim.covers(d.frameID) {
			claim.take(d)
		}
	}
}

func (w *downloadWatcher) noteProgress(raw devtools.Event) {
	var progress struct {
		browser.DownloadProgressReply
		FilePath string `json:"filePath"`
	}
	if raw.Decode(&progress) != nil {
		return
	}
	d := w.find(progress.GUID)
	if d == nil || d.State != downloadRunning {
		return
	}
	d.advance(progress.State, progress.ReceivedBytes)
	if d.State == downloadComplete {
		d.Path = progress.FilePath
		w.place(d)
	}
	w.removeStagingDir()
}

func (w *downloadWatcher) find(guid string) *download {
	if i := slices.IndexFunc(w.downloads, func(d *download) bool { return d.guid == guid }); i >= 0 {
		return w.downloads[i]
	}
	return nil
}

// place takes a finished file out of staging. One that no action holds aside, such as
// a person's, goes where the browser would have put it.
func (w *downloadWatcher) place(d *download) {
	staged := w.stagingDir != "" && filepath.Base(filepath.Dir(d.Path)) == filepath.Base(w.stagingDir)
	switch {
	case d.claim != nil && d.claim.aside:
		d.err = d.setAside(w.usualDir)
	case staged || d.claim != nil && d.namedByID():
		d.err = d.putIn(w.usualDir)
	}
}

func (w *downloadWatcher) removeStagingDir() {
	running := slices.ContainsFunc(w.downloads, func(d *download) bool { return d.State == downloadRunning })
	if w.stagingDir != "" && len(w.claims) == 0 && !running && os.Remove(w.stagingDir) == nil {
		w.stagingDir = ""
	}
}

// pathOf returns where a finished download is, and whether the watcher is still to hear of it.
func (w *downloadWatcher) pathOf(ctx context.Context, guid string) (path string, pending bool) {
	// The reply comes after the events that the tab has had already.
	if w.await(ctx) != nil || w.conn.Call(ctx, "Browser.getVersion", nil, nil) != nil {
		return "", false
	}
	w.drain()
	w.mu.Lock()
	defer w.mu.Unlock()
	d := w.find(guid)
	if d == nil {
		return "", false
	}
	return d.Path, d.State == downloadRunning
}

// startStaging has the browser save each download under its id, in a folder of bp's own.
func (w *downloadWatcher) startStaging(ctx context.Context) (err error) {
	w.mu.Lock()
	if w.stagingDir == "" {
		w.stagingDir, err = makePrivateDir(w.usualDir)
	}
	dir := w.stagingDir
	w.mu.Unlock()
	if err != nil {
		return fmt.Errorf("cannot use the download folder, so nothing was clicked: %w", err)
	}
	w.staging = true
	return w.conn.Call(ctx, "Browser.setDownloadBehavior", browser.NewSetDownloadBehaviorArgs("allowAndName").SetDownloadPath(dir).SetEventsEnabled(true), nil)
}

// endStaging gives the browser its own behaviour back, once no action waits for a download to start.
func (w *downloadWatcher) endStaging(ours bool) {
	w.mu.Lock()
	needed := slices.ContainsFunc(w.claims, func(claim *downloadClaim) bool { return !claim.started })
	w.mu.Unlock()
	if needed || !w.staging {
		return
	}
	w.staging = false
	if ours { // else another client has set a behaviour since, which must stay
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = w.conn.Call(ctx, "Browser.setDownloadBehavior", browser.NewSetDownloadBehaviorArgs("default").SetEventsEnabled(true), nil)
	}
}
