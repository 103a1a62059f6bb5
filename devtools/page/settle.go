package page

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/secrets"
)

const (
	errorPage = "chrome-error://chromewebdata/"
	// startLimit is how long the browser may take to start a navigation that the page asked for.
	startLimit = 2 * time.Second
)

// begin marks the moment from which events are the action's doing.
func (r *run) begin(in *frame) {
	r.drain(r.link)
	r.acted, r.sent = in, true
	r.locked(func() { clear(r.loads) })
}

// settle waits for what the action set off, and puts it in the outcome.
func (r *run) settle() error {
	err := r.persist(r.settleNavigation)
	if errors.Is(err, devtools.ErrConnLost) && r.outcome.Did != "" && r.tabIsGone() {
		r.note("the page closed its tab")
		return nil
	}
	if err != nil {
		return err
	}
	if err := r.reportPopups(); err != nil {
		return err
	}
	var askedForFile bool
	r.locked(func() { askedForFile = r.chooser != nil })
	if askedForFile {
		r.advise("the page asked for a file", "%s gives it one", fault.Run("upload"))
	}
	r.reportDownloads()
	return nil
}

// loading reports whether the tab, or a frame around the target, is on its way to a page.
func (r *run) loading() bool {
	r.drain(r.link)
	ids := []string{}
	for f := r.acted; f != nil; f = f.parent {
		if r.drain(f.link); !f.link.ended() {
			ids = append(ids, f.id)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(append(ids, r.mainFrame), func(id string) bool {
		l := r.loadOf(id)
		return l.underWay || time.Since(l.requested) < startLimit
	})
}

// aboutPage needs no script installed.
const aboutPage = `({url: location.href, title: document.title,
	status: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
	code: location.protocol === "chrome-error:" ? document.querySelector(".error-code")?.textContent : ""})`

func (r *run) settleNavigation() error {
	for r.loading() {
		r.awaiting = "the page to finish loading, but what has arrived can be used"
		if err := r.pause(100 * time.Millisecond); err != nil {
			return err
		}
	}
	r.awaiting = ""
	var main load
	r.locked(func() { main = *r.loadOf(r.mainFrame) })
	if r.acted != nil && r.acted.parent != nil {
		var inner load
		r.locked(func() { inner = *r.loadOf(r.acted.id) })
		if inner.committed {
			r.note("its frame loaded another page")
		}
	}
	if !main.started && !main.committed && !main.moved {
		return nil
	}
	top, err := r.topUnvetted()
	if err != nil {
		return err
	}
	r.lastWorld = top.context
	var page struct {
		Navigation
		Code string `json:"code"`
	}
	if err := top.decode(top.evaluate(aboutPage), &page); err != nil {
		return err
	}
	if r.loading() {
		return r.settleNavigation() // the new page has sent the tab on
	}
	r.locked(func() { main = *r.loadOf(r.mainFrame) })
	if !main.committed && !main.moved {
		return nil
	}
	if page.URL == errorPage {
		if page.URL = cmp.Or(main.unreachable, main.url); page.Status < 400 {
			return fmt.Errorf("cannot load %s: %s; check the address and the network", ShowURL(page.URL), cmp.Or(r.loadError, page.Code, "network error"))
		}
	}
	if err := r.allow(page.URL); err != nil {
		return err
	}
	if !main.committed {
		page.Status = 0
	}
	page.URL, page.Title = ShowURL(page.URL), shorten(secrets.Title(page.Title), quoteLimit)
	r.locked(func() { r.outcome.Navigation = &page.Navigation })
	return nil
}

// reportPopups finds the tabs that the page has just opened. The event names no tab, so they are its newest.
func (r *run) reportPopups() error {
	var count int
	r.locked(func() { count = len(r.popups) })
	if count == 0 || r.tabsBefore != nil && r.reportTabWithoutOpener() {
		return nil
	}
	var opened struct {
		Targets []struct {
			ID     string `json:"targetId"`
			Opener string `json:"openerId"`
		} `json:"targetInfos"`
	}
	if err := r.link.Call(r.ctx, "Target.getTargets", nil, &opened); err != nil {
		return err
	}
	ours := map[string]bool{}
	for _, target := range opened.Targets {
		ours[target.ID] = target.Opener == r.ID
	}
	tabs, err := r.browser.Tabs(r.ctx)
	tabs = slices.DeleteFunc(tabs, func(tab devtools.Target) bool { return !ours[tab.ID] })
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, tab := range tabs[:min(count, len(tabs))] {
		r.outcome.NewTabs = append(r.outcome.NewTabs, NewTab{ID: tab.ID, URL: ShowURL(r.popups[count-1-i])})
	}
	if len(tabs) == 0 && len(r.outcome.Downloads) == 0 {
		r.outcome.Notes = append(r.outcome.Notes, "the page asked for a new tab at "+ShowURL(r.popups[0])+", which was blocked, or has closed or gone elsewhere")
	}
	return err
}

// reportTabWithoutOpener finds the tab that a click with a modifier has opened: a new one, at the link's address.
func (r *run) reportTabWithoutOpener() bool {
	var address string
	r.locked(func() { address = r.popups[0] })
	return r.persist(func() error {
		tabs, err := r.browser.Tabs(r.ctx)
		for _, tab := range tabs {
			wasOpen := slices.ContainsFunc(r.tabsBefore, func(old devtools.Target) bool { return old.ID == tab.ID })
			if !wasOpen && tab.URL == address {
				r.locked(func() { r.outcome.NewTabs = append(r.outcome.NewTabs, NewTab{ID: tab.ID, URL: ShowURL(address)}) })
				return nil
			}
		}
		return cmp.Or(err, error(passing{errUnfinished}))
	}) == nil
}
