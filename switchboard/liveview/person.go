package liveview

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/devtools/intercept"
)

const (
	// activationLife is how long a browser lets a page open a pop-up, ask for a file or copy after a click.
	activationLife = 5 * time.Second
	// navigationLife is how long after a click a password prompt or a download still counts as its result.
	navigationLife = time.Minute
	// announceTimeout keeps a frozen frame from holding up a click.
	announceTimeout = 250 * time.Millisecond
)

// personActivity tells what the person did in a tab from what an agent did.
// The view stands in for the browser's own lists and choosers only for the person.
type personActivity struct {
	hasControl bool // they have used the tab, or it was handed to them
	viewer     *viewer
	last       time.Time // zero if someone else has clicked since
	presses    int
	chooser    *time.Timer // runs while file choosers are intercepted
}

// personActedWithin needs the view's lock.
func (t *tab) personActedWithin(span time.Duration) bool {
	return time.Since(t.person.last) < span
}

// notePerson is called before each thing that the person does in the tab.
func (t *tab) notePerson(v *viewer) {
	t.view.used.Store(true)
	t.enableControl()
	t.view.update(func() {
		t.person.viewer, t.person.last = v, time.Now()
		t.wake()
		if t.person.chooser != nil {
			t.person.chooser.Reset(activationLife)
			return
		}
		t.interceptChoosers(true)
		t.person.chooser = time.AfterFunc(activationLife, func() { t.view.update(t.releaseChoosers) })
	})
}

// noteOtherInput is called when an agent, or someone at the browser's own window, presses in the tab.
func (t *tab) noteOtherInput() {
	t.view.update(func() {
		t.person.last = time.Time{}
		t.releaseChoosers()
	})
	t.withdraw("list", "suggestions", "picker", "file")
}

func (t *tab) releaseChoosers() {
	if t.person.chooser != nil && !t.personActedWithin(activationLife) {
		t.person.chooser.Stop()
		t.person.chooser = nil
		t.interceptChoosers(false)
	}
}

func (t *tab) interceptChoosers(on bool) {
	for conn := range t.conns {
		conn.Send(t.view.ctx, "Page.setInterceptFileChooserDialog", page.NewSetInterceptFileChooserDialogArgs(on))
	}
}

// enableControl adds what the page could notice, which a tab that is only watched goes without.
func (t *tab) enableControl() {
	var had bool
	t.view.update(func() {
		if had, t.person.hasControl = t.person.hasControl, true; had {
			return
		}
		for conn := range t.conns {
			t.wrapPageAPIs(conn)
		}
	})
	if !had {
		intercept.Start(t.view.ctx, t.conn, intercept.Rule{Patterns: intercept.Documents(), OnAuth: t.askForPassword})
	}
}

func (t *tab) wrapPageAPIs(conn *devtools.Conn) {
	conn.Send(t.view.ctx, "Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(readScripts("passkey", "copybutton")).SetRunImmediately(true))
}

// announcePress tells each frame that the next press is the person's. The function that it returns ends that.
func (t *tab) announcePress() (over func()) {
	t.view.mu.Lock()
	t.person.presses++
	number := t.person.presses
	t.view.mu.Unlock()

	ctx, cancel := context.WithTimeout(t.view.ctx, announceTimeout)
	defer cancel()
	for d, call := range t.sendToAll(ctx, "pressBegins", number) {
		if _, gone := errors.AsType[*devtools.CallError](call.Wait(nil)); gone {
			t.view.update(func() { delete(t.documents, d) })
		}
	}
	return func() { t.sendToAll(t.view.ctx, "pressEnds", number) }
}
