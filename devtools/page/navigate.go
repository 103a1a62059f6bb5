package page

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cdppage "github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/internal/fault"
)

// Open loads a URL, completed by devtools.NormalizeURL, and waits for the page.
// A network error fails; an HTTP error is a status in the outcome.
type Open struct{ URL string }

func (a Open) perform(r *run) error {
	address, err := devtools.NormalizeURL(a.URL)
	if err != nil {
		return err
	}
	if strings.HasPrefix(strings.ToLower(address), "javascript:") {
		return fault.Advise(fault.Usage.Errorf("a javascript: URL is not a page"), "use %s", fault.Run("eval"))
	}
	if err := r.allow(address); err != nil {
		return err
	}
	if err := r.prepareToLeave(); err != nil {
		return err
	}
	var reply struct {
		LoaderID   string `json:"loaderId"`
		ErrorText  string `json:"errorText"`
		IsDownload bool   `json:"isDownload"`
	}
	err = r.link.Call(r.ctx, "Page.navigate", cdppage.NewNavigateArgs(address), &reply)
	if refusal, refused := errors.AsType[*devtools.CallError](err); refused {
		return fault.Usage.Errorf("cannot open %s: %s; check it for typos", ShowURL(address), refusal.Message)
	}
	switch {
	case err != nil:
		return err
	case reply.IsDownload:
		r.expectDownload = true
		return nil
	case reply.ErrorText == "net::ERR_ABORTED":
		return fmt.Errorf("%s gave no page: the server sent no content, or another navigation took over", ShowURL(address))
	case reply.ErrorText != "":
		r.loadError = reply.ErrorText
	}
	return r.arrive()
}

// Back goes one step back in the tab's history.
type Back struct{}

func (Back) perform(r *run) error { return r.travel(-1, "earlier") }

// Forward goes one step forward in the tab's history.
type Forward struct{}

func (Forward) perform(r *run) error { return r.travel(1, "later") }

// Reload loads the page again, after a crash too.
type Reload struct{}

func (Reload) perform(r *run) error { return r.travel(0, "") }

type history struct {
	Current int `json:"currentIndex"`
	Entries []struct {
		ID  int    `json:"id"`
		URL string `json:"url"`
	} `json:"entries"`
}

func (r *run) history() (past history, err error) {
	err = r.link.Call(r.ctx, "Page.getNavigationHistory", nil, &past)
	return past, err
}

func (r *run) travel(step int, side string) error {
	if err := r.prepareToLeave(); err != nil {
		return err
	}
	history, err := r.history()
	if err != nil {
		return err
	}
	to := history.Current + step
	if to < 0 || to >= len(history.Entries) {
		r.sent = false
		return fmt.Errorf("this tab has no %s page", side)
	}
	if err := r.allow(history.Entries[to].URL); err != nil {
		return err
	}
	method, args := "Page.navigateToHistoryEntry", params{"entryId": history.Entries[to].ID}
	if step == 0 {
		method, args = "Page.reload", params{}
	}
	if err := r.link.Call(r.ctx, method, args, nil); err != nil {
		return err
	}
	return r.arrive()
}

// prepareToLeave is greeted for a navigation, which is also the way out of a
// crashed page and of one that is waiting for a silent server.
func (r *run) prepareToLeave() error {
	r.locked(func() { r.leaving = true })
	if err := r.greet(); err != nil {
		return err
	}
	for !answered(r.hello) {
		var crashed, waiting bool
		r.locked(func() { crashed, waiting = r.crashed, r.arriving != "" })
		if crashed {
			r.reviving = true
			break
		}
		if waiting {
			// The browser refuses this while the page arrives, and then there is nothing left to stop.
			err := r.link.Call(r.ctx, "Page.stopLoading", nil, nil)
			if _, refused := errors.AsType[*devtools.CallError](err); err != nil && !refused {
				return err
			}
		}
		select {
		case <-r.hello.Done():
		case <-r.changed:
		}
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}
	r.begin(nil)
	return nil
}

// arrive waits for a navigation that bp asked for to reach its document, or to end without one.
func (r *run) arrive() error {
	for {
		r.drain(r.link)
		var main load
		var arrived, refused bool
		r.locked(func() {
			main, refused = *r.loadOf(r.mainFrame), r.firstRefused() >= 0
			for id, l := range r.loads {
				// A step in history may concern only a frame.
				arrived = arrived || (l.committed || l.moved) && (id == r.mainFrame || !main.started)
			}
		})
		switch {
		case arrived || refused:
			return nil
		case main.started && !main.underWay && r.reviving:
			// The new process was never asked for events, so it told of no arrival.
			r.hello = nil
			r.locked(func() { r.loadOf(r.mainFrame).committed = !r.crashed })
			return r.greeted()
		case main.started && !main.underWay:
			// It came from the back-forward cache and is about to say so, or it came to nothing.
			return r.confirmArrival()
		}
		if err := r.pause(time.Second); err != nil {
			return err
		}
	}
}

func (r *run) confirmArrival() error {
	return r.persist(func() error {
		r.drain(r.link)
		r.mu.Lock()
		defer r.mu.Unlock()
		if l := r.loadOf(r.mainFrame); l.committed || l.moved || len(r.outcome.Downloads) > 0 || r.firstRefused() >= 0 {
			return nil
		}
		return passing{errors.New("the navigation was cancelled, and the tab stays where it was")}
	})
}
