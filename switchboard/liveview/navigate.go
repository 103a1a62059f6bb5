package liveview

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

func (t *tab) trackNavigation(conn *devtools.Conn, event devtools.Event) {
	var about struct {
		FrameID string
		Frame   struct{ ID string }
	}
	if event.Decode(&about) != nil || about.FrameID != t.id && about.Frame.ID != t.id {
		return
	}
	t.view.update(func() {
		switch event.Method {
		case "Page.frameStartedLoading":
			t.Loading, t.navigating = true, true
		case "Page.frameStoppedLoading":
			t.Loading, t.navigating = false, false
			t.retryScreencast()
		case "Page.frameNavigated":
			t.navigating = false
			t.retryScreencast()
			t.prompts, t.Trouble, t.Cursor, t.Field = nil, "", "", ""
			maps.DeleteFunc(t.documents, func(d document, _ struct{}) bool { return d.conn == conn })
		}
	})
	go t.readHistory()
}

// history returns the pages that Back and Forward lead to, and the place of the current one among them.
func (t *tab) history() (entries []page.NavigationEntry, current int, err error) {
	ctx, cancel := context.WithTimeout(t.view.ctx, answerTimeout)
	defer cancel()
	var reply page.GetNavigationHistoryReply
	err = t.conn.Call(ctx, "Page.getNavigationHistory", nil, &reply)
	if reply.CurrentIndex > 0 && reply.Entries[0].URL == devtools.BlankPage { // bp's tabs begin there
		return reply.Entries[1:], reply.CurrentIndex - 1, err
	}
	return reply.Entries, reply.CurrentIndex, err
}

func (t *tab) readHistory() {
	t.historyOrder.Lock()
	defer t.historyOrder.Unlock()
	if entries, current, err := t.history(); err == nil {
		t.view.update(func() { t.CanBack, t.CanForward = current > 0, current < len(entries)-1 })
	}
}

func (t *tab) stepHistory(by int) {
	entries, current, err := t.history()
	if to := current + by; err == nil && to >= 0 && to < len(entries) {
		t.send("Page.navigateToHistoryEntry", page.NewNavigateToHistoryEntryArgs(entries[to].ID))
	}
}

// goTo loads an address from the address bar. It keeps to the web, since the
// link may be in the hands of an agent that is not to read local files.
func (v *viewer) goTo(shown *tab, typed string) {
	b := v.view
	address, err := devtools.NormalizeURL(typed)
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	b.mu.Lock()
	browser := b.browser
	unchanged := shown != nil && slices.ContainsFunc(b.listed, func(t listedTab) bool { return t.ID == shown.id && t.URL == typed })
	b.mu.Unlock()
	switch {
	case err != nil || scheme != "http" && scheme != "https":
		v.tell(event{Notice: "The live view opens only web addresses, such as example.com/login."})
	case unchanged: // the bar shows it with its secrets masked
		shown.notePerson(v)
		shown.send("Page.reload", nil)
	case shown != nil:
		shown.notePerson(v)
		shown.send("Page.navigate", page.NewNavigateArgs(address))
	case browser != nil && (b.task == nil || b.task.URL != ""): // an agent's request ends with its own tab
		ctx, cancel := context.WithTimeout(b.ctx, devtools.StepTimeout)
		defer cancel()
		if err := b.openTab(ctx, browser, address); err != nil {
			v.tell(event{Notice: "No tab could be opened: " + err.Error()})
		}
	}
}
