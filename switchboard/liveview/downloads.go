package liveview

import (
	"mime"
	"net/http"
	"os"
	"slices"
	"time"

	cdppage "github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/devtools/page"
)

const (
	maxShownDownloads  = 5
	maxDownloadSources = 100
)

// download is a file that the browser fetched for the person.
type download struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	State string `json:"state"` // "running", "failed", "ready" to be saved, or "kept" out of the view's reach
	Bytes int64  `json:"bytes"`

	path  string
	saved os.FileInfo
}

// noteDownload remembers a download that the person began in the tab or one of its frames.
func (t *tab) noteDownload(event devtools.Event) {
	var began cdppage.DownloadWillBeginReply
	if event.Decode(&began) != nil {
		return
	}
	t.view.update(func() {
		if t.view.task != nil || t.personActedWithin(navigationLife) {
			t.view.addDownloadSource(began.GUID)
		}
	})
	t.view.refreshSoon()
}

// addDownloadSource takes the id of a download, or of a pop-up, which may close as soon as its download begins.
func (b *browserView) addDownloadSource(id string) {
	b.downloadSources = append(b.downloadSources[max(0, len(b.downloadSources)-maxDownloadSources):], id)
}

// listDownloads picks the person's from all of the browser's. It needs the view's lock.
func (b *browserView) listDownloads(all []page.ListedDownload) {
	all = slices.DeleteFunc(all, func(d page.ListedDownload) bool {
		return !slices.Contains(b.downloadSources, d.ID) && !slices.Contains(b.downloadSources, d.FrameID)
	})
	var shown []download
	for _, d := range all[max(0, len(all)-maxShownDownloads):] {
		file, known := b.findDownload(d.ID)
		if !known || file.State == "running" {
			file = describeDownload(d, b.browser.Local)
		}
		shown = append(shown, file)
	}
	b.downloads = shown
}

func describeDownload(d page.ListedDownload, local bool) download {
	file := download{ID: d.ID, Name: d.Name, Bytes: d.Bytes, State: "kept"}
	switch {
	case d.Running():
		file.State = "running"
	case d.Failed():
		file.State = "failed"
	case local: // a remote browser's path would name another file here
		if info, err := os.Lstat(d.Path); err == nil && info.Mode().IsRegular() && info.Size() == d.Bytes {
			file.State, file.path, file.saved = "ready", d.Path, info
		}
	}
	return file
}

func (b *browserView) findDownload(id string) (download, bool) {
	if i := slices.IndexFunc(b.downloads, func(file download) bool { return file.ID == id }); i >= 0 {
		return b.downloads[i], true
	}
	return download{}, false
}

// open returns the file as the browser saved it, or nil if it has been moved or replaced since.
func (d download) open() *os.File {
	file, err := os.Open(d.path)
	if err != nil {
		return nil
	}
	if info, err := file.Stat(); err != nil || !os.SameFile(info, d.saved) || !info.ModTime().Equal(d.saved.ModTime()) {
		_ = file.Close()
		return nil
	}
	return file
}

// serveDownload hands over a listed download. No request names a path.
func (b *browserView) serveDownload(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	wanted, _ := b.findDownload(r.URL.Query().Get("id"))
	b.mu.Unlock()
	file := wanted.open()
	if file == nil {
		http.Error(w, "That download is no longer there. Download it again.", http.StatusNotFound)
		return
	}
	defer func() { _ = file.Close() }()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": wanted.Name}))
	http.ServeContent(w, r, "", time.Time{}, file)
}
