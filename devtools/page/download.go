package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bp/internal/fault"
)

// The states of a download.
const (
	downloadRunning  = "in progress"
	downloadComplete = "complete"
	downloadFailed   = "failed"
)

// Download clicks a target and waits for the file, which is the first of the outcome's Downloads.
type Download struct {
	Target string
	// Aside leaves the file in a folder of its own, for Saved.MoveTo, and not in the download folder.
	Aside bool
}

func (a Download) perform(r *run) error {
	if r.options.Remote {
		return fault.Advise(fault.Usage.Errorf("bp did not start this browser and cannot collect its downloads, so nothing was clicked"),
			"%s saves the file in the download folder on the browser's machine", fault.Run("click"))
	}
	if r.options.NoDownloads {
		return fault.Usage.Errorf(`the headless shell saves no downloads, so nothing was clicked; use a profile with another "browser"`)
	}
	button, err := r.find(a.Target, "saveBlobs", nil, nil)
	if err != nil {
		return err
	}
	r.afterwards(func(ctx context.Context) { button.frame.during(ctx).send("showBlobs") })
	claim, err := r.claimDownload(button.frame, a.Aside)
	if err != nil {
		return err
	}
	if err := r.click(mouseTarget{target: button.target()}, Click{}); err != nil {
		return err
	}
	file, err := r.awaitDownload(claim, button.frame)
	if err != nil {
		return err
	}
	r.locked(func() {
		others := slices.DeleteFunc(r.outcome.Downloads, func(other Saved) bool { return other.guid == file.guid })
		r.outcome.Downloads = slices.Insert(others, 0, file)
		r.popups = nil
	})
	return nil
}

func (r *run) awaitDownload(claim *downloadClaim, clicked *frame) (Saved, error) {
	for {
		var ofTab []Saved
		var refused bool
		var main load
		r.locked(func() {
			ofTab = slices.Clone(r.outcome.Downloads)
			refused = r.firstRefused() >= 0
			main = *r.loadOf(r.mainFrame)
		})
		file, err := claim.progress(ofTab)
		r.awaiting = "a download to start"
		switch {
		case err != nil:
			return file, err
		case refused:
			return file, ErrDialog
		case file.State == downloadFailed:
			return file, fmt.Errorf("the download of %s failed or was cancelled", quote(file.Name))
		case file.State == downloadComplete:
			return file, file.checkWhole()
		case file.State == downloadRunning:
			r.awaiting = "the download of " + quote(file.Name) + " to finish; the browser carries on with it"
		case main.unreachable != "":
			return file, fmt.Errorf("no download started: %s could not be loaded", ShowURL(main.unreachable))
		default:
			if err := r.saveBlobPopup(claim, clicked); err != nil {
				return file, err
			}
		}
		if err := r.pause(time.Second); err != nil {
			return file, err
		}
	}
}

// saveBlobPopup saves a file that the page has opened in a new tab. A blob's URL always gives the same bytes.
func (r *run) saveBlobPopup(claim *downloadClaim, opener *frame) error {
	id, address := claim.blobPopup()
	if id == "" {
		return nil
	}
	popup, err := r.browser.DialTarget(r.ctx, id)
	if err == nil {
		defer popup.Close()
		err = popup.Call(r.ctx, "Page.getFrameTree", nil, nil) // answered once the tab has its document
	}
	if file, _ := claim.progress(nil); err != nil || file.State != "" {
		return nil // the browser saves this kind of file by itself
	}
	if err := opener.call(nil, "saveBlob", address); err != nil {
		return err
	}
	return r.browser.CloseTabs(r.ctx, id)
}

// noteDownload follows the tab's own events of a download. The mutex is held.
func (r *run) noteDownload(e event) {
	i := slices.IndexFunc(r.outcome.Downloads, func(file Saved) bool { return file.guid == e.GUID })
	switch {
	case i >= 0 && r.outcome.Downloads[i].State == downloadRunning:
		r.outcome.Downloads[i].advance(e.State, e.ReceivedBytes)
	case i < 0 && e.State == "":
		r.outcome.Downloads = append(r.outcome.Downloads, Saved{Name: e.SuggestedFilename, State: downloadRunning, guid: e.GUID})
		if l := r.loadOf(e.FrameID); !l.committed {
			*l = load{}
		}
	}
}

// watchPaths has the browser tell where it saves downloads. The first action in a browser
// does not wait for that, so a download that it starts at once may be reported without a path.
func (r *run) watchPaths() {
	if !r.options.Remote && !r.options.NoDownloads {
		r.downloads = watchDownloads(r.browser)
	}
}

// reportDownloads gives the downloads of any action a moment to finish, and notes their paths.
func (r *run) reportDownloads() {
	err := r.persist(func() error {
		var files []Saved
		r.locked(func() { files = slices.Clone(r.outcome.Downloads) })
		if r.expectDownload && len(files) == 0 {
			return passing{errUnfinished}
		}
		for i, file := range files {
			pending := file.State == downloadRunning
			if file.State == downloadComplete && file.Path == "" && r.downloads != nil {
				file.Path, pending = r.downloads.pathOf(r.ctx, file.guid)
				r.locked(func() { r.outcome.Downloads[i].Path = file.Path })
			}
			if pending {
				return passing{errUnfinished}
			}
		}
		return nil
	})
	if errors.Is(err, errUnfinished) {
		r.advise("a download has not finished yet", "%s waits for its file", fault.Run("download"))
	}
}

var errUnfinished = errors.New("unfinished")
