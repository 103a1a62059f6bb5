package page

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/internal/fault"
)

// The states of a download.
const (
	downloadRunning  = "in progress"
	downloadComplete = "complete"
	downloadFailed   = "failed"
)

// Saved is a download. Path is set once it is complete, if it is on this machine.
type Saved struct {
	Name  string `json:"name"`
	State string `json:"state"`
	Bytes int64  `json:"bytes"`
	Path  string `json:"path,omitempty"`
	guid  string
}

// Download clicks a target and waits for the file. The browser saves it as it
// does a person's, since redirecting downloads would redirect everyone's.
type Download struct {
	Target string
	File   string // a file or folder to move it to, if not empty
}

func (a Download) perform(r *run) error {
	if r.options.Remote {
		return fault.Usage.Errorf("the file would be saved on the browser's machine, so nothing was clicked; use `bp click` and fetch it from there")
	}
	if r.options.NoDownloads {
		return fault.Usage.Errorf(`the headless shell saves no downloads, so nothing was clicked; use a profile with another "browser"`)
	}
	if info, err := os.Stat(filepath.Dir(a.File)); a.File != "" && (err != nil || !info.IsDir()) {
		return fault.Usage.Errorf("there is no folder %s to save the file in", filepath.Dir(a.File))
	}
	if info, err := os.Stat(a.File); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return fault.Usage.Errorf("%s is neither a regular file nor a folder", a.File)
	}
	before := r.downloadedFiles()
	if err := (Click{Target: a.Target}).perform(r); err != nil {
		return err
	}
	file, err := r.awaitDownload(before)
	if err != nil {
		return err
	}
	if a.File != "" {
		file.Path, err = move(file.Path, a.File)
	}
	r.locked(func() { r.outcome.Downloads[0], r.popups = file, nil })
	return err
}

func (r *run) awaitDownload(before map[string]os.FileInfo) (Saved, error) {
	for {
		var file Saved
		var popup, refused bool
		var main load
		r.locked(func() {
			if len(r.outcome.Downloads) > 0 {
				file = r.outcome.Downloads[0]
			}
			popup, refused, main = len(r.popups) > 0, r.firstRefused() >= 0, *r.loadOf(r.mainFrame)
		})
		r.awaiting = "a download to start"
		switch {
		case refused:
			return file, ErrDialog
		case file.State == downloadFailed:
			return file, fmt.Errorf("the download of %s failed or was cancelled", quote(file.Name))
		case file.State == downloadComplete:
			if file.Path = r.findSaved(file); file.Path == "" {
				return file, fmt.Errorf("the browser saved %s, but not in a folder that bp knows; set the profile's download_dir", quote(file.Name))
			}
			return file, nil
		case file.State == downloadRunning:
			r.awaiting = "the download of " + quote(file.Name) + " to finish; the browser carries on with it"
		case main.unreachable != "":
			return file, fmt.Errorf("no download started: %s could not be loaded", ShowURL(main.unreachable))
		case popup:
			// The browser tells only the new tab of its download.
			if file, ok := soleNewFile(before, r.downloadedFiles()); ok {
				r.locked(func() { r.outcome.Downloads = append(r.outcome.Downloads, file) })
				return file, nil
			}
		}
		if err := r.pause(50 * time.Millisecond); err != nil {
			return file, err
		}
	}
}

func soleNewFile(before, now map[string]os.FileInfo) (file Saved, ok bool) {
	for path, info := range now {
		if before[path] != nil {
			continue
		}
		if ok || strings.HasSuffix(path, ".crdownload") || strings.HasPrefix(info.Name(), ".") {
			return Saved{}, false
		}
		file, ok = Saved{Name: info.Name(), State: downloadComplete, Bytes: info.Size(), Path: path}, true
	}
	return file, ok
}

// noteDownload follows a download's events. The mutex is held.
func (r *run) noteDownload(e event) {
	i := slices.IndexFunc(r.outcome.Downloads, func(file Saved) bool { return file.guid == e.GUID })
	if i < 0 {
		if e.State == "" {
			r.outcome.Downloads = append(r.outcome.Downloads, Saved{Name: e.SuggestedFilename, State: downloadRunning, guid: e.GUID})
			if l := r.loadOf(e.FrameID); !l.committed {
				*l = load{}
			}
		}
		return
	}
	file := &r.outcome.Downloads[i]
	file.Bytes = int64(e.ReceivedBytes)
	switch e.State {
	case "completed":
		file.State = downloadComplete
	case "canceled":
		file.State = downloadFailed
	}
}

// reportDownloads gives the downloads of any action a moment to finish, and finds their files.
func (r *run) reportDownloads() error {
	var files []Saved
	err := r.persist(func() error {
		r.locked(func() { files = slices.Clone(r.outcome.Downloads) })
		if r.expectDownload && len(files) == 0 || slices.ContainsFunc(files, func(file Saved) bool { return file.State == downloadRunning }) {
			return passing{errUnfinished}
		}
		return nil
	})
	if errors.Is(err, errUnfinished) {
		r.note("a download has not finished yet; `bp download` waits for its file")
	}
	for i, file := range files {
		if file.State == downloadComplete && file.Path == "" && !r.options.Remote {
			path := r.findSaved(file)
			r.locked(func() { r.outcome.Downloads[i].Path = path })
		}
	}
	return nil
}

var errUnfinished = errors.New("unfinished")
