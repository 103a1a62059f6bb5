package page

import (
	"context"
	"mime"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"
	cdptarget "github.com/mafredri/cdp/protocol/target"

	"bp/devtools/intercept"
)

// downloadClaim picks one action's download from all those of the browser: the first
// that starts in its tab, or in a tab that this one opens. The watcher's mutex guards it.
type downloadClaim struct {
	watcher *downloadWatcher
	run     *run
	aside   bool
	armed   bool              // the tabs that were there before have been listed
	frames  []string          // of the tab, and of the tabs that it has opened
	popups  map[string]string // their URLs by id
	taken   *download
	started bool // the browser has chosen a path, or the action is over
}

// claimDownload readies the browser for a click that will start a download.
func (r *run) claimDownload(clicked *frame, aside bool) (*downloadClaim, error) {
	w := watchDownloads(r.browser)
	if err := w.await(r.ctx); err != nil {
		return nil, err
	}
	c := &downloadClaim{watcher: w, run: r, aside: aside, popups: map[string]string{}}
	c.frames = []string{r.ID}
	for f := clicked; f != nil; f = f.parent {
		c.frames = append(c.frames, f.id)
	}
	usualDir := r.options.DownloadDir()
	w.settings.Lock()
	defer w.settings.Unlock()
	w.mu.Lock()
	w.claims = append(w.claims, c)
	w.usualDir = usualDir
	w.mu.Unlock()
	r.afterwards(c.end)

	if r.ownsDownloads() {
		if err := w.startStaging(r.ctx); err != nil {
			return nil, err
		}
	}
	if err := w.conn.Call(r.ctx, "Target.setDiscoverTargets", cdptarget.NewSetDiscoverTargetsArgs(true), nil); err != nil {
		return nil, err
	}
	w.drain()
	w.mu.Lock()
	c.armed = true
	w.mu.Unlock()

	rule, err := intercept.Add(r.ctx, w.conn, intercept.Rule{
		Patterns:  []intercept.Pattern{{URL: "*", Type: network.ResourceTypeDocument, AtResponse: true}},
		OnRequest: c.saveInsteadOfShowing,
	})
	r.afterwards(func(context.Context) { rule.Remove() })
	return c, err
}

func (r *run) ownsDownloads() bool {
	return r.options.OwnsDownloads != nil && r.options.OwnsDownloads()
}

func (c *downloadClaim) covers(frameID string) bool {
	return c.armed && slices.Contains(c.frames, frameID)
}

func (c *downloadClaim) take(d *download) {
	if c.taken != nil || d.claim != nil {
		return
	}
	c.taken, d.claim = d, c
	if d.State == downloadComplete {
		c.watcher.place(d)
	}
}

func (c *downloadClaim) noteTarget(info cdptarget.Info, created bool) {
	id := string(info.TargetID)
	_, known := c.popups[id]
	opened := created && info.OpenerID != nil && c.covers(string(*info.OpenerID))
	if opened {
		c.frames = append(c.frames, id)
	}
	if opened || known {
		c.popups[id] = info.URL
	}
}

// progress returns the state of the claimed download, which is empty until there is one.
// The tab's own events name the downloads of its frames, whose ids the claim does not know.
func (c *downloadClaim) progress(ofTab []Saved) (file Saved, err error) {
	w := c.watcher
	w.drain()
	w.mu.Lock()
	for _, known := range ofTab {
		if d := w.find(known.guid); d != nil {
			c.take(d)
		}
	}
	if c.taken != nil {
		file, err = c.taken.Saved, c.taken.err
	}
	w.mu.Unlock()
	if file.Bytes > 0 { // the path is chosen before the first byte is reported
		c.markStarted()
	}
	return file, err
}

func (c *downloadClaim) markStarted() {
	w := c.watcher
	w.settings.Lock()
	defer w.settings.Unlock()
	w.mu.Lock()
	c.started = true
	w.mu.Unlock()
	w.endStaging(c.run.ownsDownloads())
}

// end leaves an unfinished download to arrive as a person's does.
func (c *downloadClaim) end(ctx context.Context) {
	c.markStarted()
	w := c.watcher
	w.drain()
	w.settings.Lock()
	defer w.settings.Unlock()
	w.mu.Lock()
	w.claims = slices.DeleteFunc(w.claims, func(other *downloadClaim) bool { return other == c })
	last := len(w.claims) == 0
	if c.taken != nil {
		c.taken.claim = nil
	}
	w.removeStagingDir()
	w.mu.Unlock()
	if last {
		w.conn.Send(ctx, "Target.setDiscoverTargets", cdptarget.NewSetDiscoverTargetsArgs(false))
	}
}

// blobPopup returns a tab that was opened to show a file that the page has made.
func (c *downloadClaim) blobPopup() (id, address string) {
	c.watcher.mu.Lock()
	defer c.watcher.mu.Unlock()
	for id, address := range c.popups {
		if strings.HasPrefix(address, "blob:") {
			delete(c.popups, id)
			return id, address
		}
	}
	return "", ""
}

// saveInsteadOfShowing makes a download of a file that the browser would open in a
// viewer, such as a PDF. Asking for its URL again could give other bytes.
func (c *downloadClaim) saveInsteadOfShowing(_ context.Context, response *intercept.Request) intercept.Verdict {
	c.watcher.drain()
	c.watcher.mu.Lock()
	ours := c.taken == nil && c.covers(string(response.FrameID))
	c.watcher.mu.Unlock()
	if !ours || response.ResponseStatusCode == nil || *response.ResponseStatusCode != 200 {
		return intercept.Continue()
	}
	var headers []fetch.HeaderEntry
	var mediaType, disposition string
	for _, header := range response.ResponseHeaders {
		switch strings.ToLower(header.Name) {
		case "content-disposition":
			disposition = header.Value
			continue
		case "content-type":
			mediaType, _, _ = mime.ParseMediaType(header.Value)
		}
		headers = append(headers, header)
	}
	if mediaType == "" || strings.Contains(mediaType, "html") || strings.HasPrefix(strings.ToLower(disposition), "attachment") {
		return intercept.Continue()
	}
	if kind, rest, _ := strings.Cut(disposition, ";"); !strings.Contains(kind, "=") {
		disposition = rest // it may name the file
	}
	return intercept.ContinueResponse(append(headers, fetch.HeaderEntry{Name: "Content-Disposition", Value: "attachment;" + disposition}))
}
