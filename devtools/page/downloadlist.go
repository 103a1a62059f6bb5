package page

import (
	"bp/devtools"
)

// DownloadList follows a browser's downloads for someone who only looks on. It moves no file.
type DownloadList struct {
	watcher *downloadWatcher
}

// ListedDownload is a download with where it came from. Its Path is on the browser's machine.
type ListedDownload struct {
	Saved
	ID      string
	FrameID string // for a tab's top frame, the tab's id
}

// Running reports whether the download is still under way.
func (d ListedDownload) Running() bool { return d.State == downloadRunning }

// Failed reports whether the download was cancelled, or broke off.
func (d ListedDownload) Failed() bool { return d.State == downloadFailed }

// ListDownloads follows the downloads that begin from now until Close, and calls changed when there is news of one.
func ListDownloads(browser *devtools.Endpoint, changed func()) (*DownloadList, error) {
	w := &downloadWatcher{}
	if err := w.connect(browser); err != nil {
		return nil, err
	}
	go func() {
		for {
			select {
			case <-w.events.Ready():
				w.drain()
				changed()
			case <-w.conn.Done():
				return
			}
		}
	}()
	return &DownloadList{w}, nil
}

// All returns the downloads, the oldest first.
func (l *DownloadList) All() (all []ListedDownload) {
	l.watcher.mu.Lock()
	defer l.watcher.mu.Unlock()
	for _, d := range l.watcher.downloads {
		all = append(all, ListedDownload{Saved: d.Saved, ID: d.guid, FrameID: d.frameID})
	}
	return all
}

// Close ends the list's connection.
func (l *DownloadList) Close() { l.watcher.conn.Close() }
