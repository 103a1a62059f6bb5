package liveview

import (
	"context"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
	"bp/devtools/dialogs"
)

// tab is a tab that the view is attached to. The view's lock guards its state.
type tab struct {
	tabState
	id   string
	view *browserView
	conn *devtools.Conn
	// historyOrder keeps an older reading of the history from replacing a newer one.
	historyOrder sync.Mutex

	conns      map[*devtools.Conn]struct{} // its own, and those of its cross-site frames
	documents  map[document]struct{}
	prompts    []*prompt // unanswered; the newest is shown
	ready      bool      // it has answered the view
	navigating bool      // a new document is on its way
	hidden     bool      // it is behind another tab
	awake      bool      // it draws and has the focus, wherever it is
	layout     screenSize
	restored   chan struct{} // closed once it has its own layout back; nil if it never lost that
	person     personActivity
}

// tabState is what a page is told of the shown tab.
type tabState struct {
	Loading    bool   `json:"loading"`
	CanBack    bool   `json:"canBack"`
	CanForward bool   `json:"canForward"`
	Cursor     string `json:"cursor"`
	Field      string `json:"field"`   // the keyboard that the focused field wants: an inputmode, "password", or "" for none
	Trouble    string `json:"trouble"` // "silent" or "crashed"
}

// attach connects to a tab. With an address, the tab then goes there.
func (b *browserView) attach(ctx context.Context, browser *Browser, id, address string) error {
	conn, err := browser.DialTarget(ctx, id)
	if err != nil {
		return err
	}
	t := &tab{id: id, view: b, conn: conn, conns: map[*devtools.Conn]struct{}{conn: {}}, documents: map[document]struct{}{}}
	events, enabled := t.instrument(conn)
	var isSecond bool
	b.update(func() {
		// A refresh finds a new tab too, and must not cut off the connection that is to load its address.
		earlier := b.attached[id]
		if isSecond = earlier != nil && address == "" && !earlier.conn.Ended(); isSecond {
			return
		}
		if earlier != nil {
			earlier.conn.Close()
		}
		b.attached[id] = t
		t.Loading = b.popups[id]
	})
	if isSecond {
		conn.Close()
		return nil
	}
	if b.task != nil {
		t.enableControl()
	}
	go func() {
		t.handleEvents(browser, conn, events)
		b.update(func() {
			if b.attached[id] == t {
				delete(b.attached, id)
			}
		})
	}()
	answered := make(chan struct{})
	go t.awaitAnswer(enabled, answered)
	if address != "" {
		select {
		case <-answered:
		case <-time.After(answerTimeout):
		}
		t.send("Page.navigate", page.NewNavigateArgs(address))
	}
	return nil
}

// send does not wait for the reply, which a tab withholds while it shows a dialog.
func (t *tab) send(method string, args any) *devtools.Pending {
	return t.conn.Send(t.view.ctx, method, args)
}

func (t *tab) awaitAnswer(enabled *devtools.Pending, answered chan<- struct{}) {
	defer close(answered)
	t.readHistory()
	select {
	case <-enabled.Done():
	case <-time.After(answerTimeout):
		t.view.update(func() { t.Trouble = "silent" })
		<-enabled.Done()
	}
	var readiness struct{ Result struct{ Value string } }
	_ = t.send("Runtime.evaluate", evaluation("document.readyState")).Wait(&readiness)
	var waking *devtools.Pending
	t.view.update(func() {
		t.ready, t.Trouble = true, ""
		t.Loading = t.Loading && readiness.Result.Value != "complete"
		if t.view.task != nil {
			waking = t.wake()
		}
	})
	if waking != nil {
		<-waking.Done() // a navigation must not race it
	}
}

// isIdle reports whether the view would miss nothing by leaving the tab.
func (t *tab) isIdle() bool {
	return len(t.prompts) == 0 && !t.isFitted() && !t.personActedWithin(navigationLife)
}

// handleEvents serves the tab or one of its cross-site frames until that closes.
func (t *tab) handleEvents(browser *Browser, conn *devtools.Conn, events *devtools.Events) {
	defer conn.Close()
	for {
		event, err := events.Next(t.view.ctx)
		if err != nil {
			return
		}
		switch event.Method {
		case "Page.screencastFrame":
			t.takeFrame(event)
		case "Page.screencastVisibilityChanged":
			t.noteVisibility(event)
		case "Target.attachedToTarget":
			go t.attachFrame(browser, event)
		case "Inspector.targetCrashed":
			if conn == t.conn {
				t.view.update(func() { t.Trouble = "crashed" })
			}
		case "Page.frameNavigated":
			t.trackNavigation(conn, event)
			t.bind(conn)
		case "Page.navigatedWithinDocument", "Page.frameStartedLoading", "Page.frameStoppedLoading":
			t.trackNavigation(conn, event)
		case dialogs.Opening, dialogs.Closed:
			t.trackDialog(conn, event)
		case "Page.fileChooserOpened":
			t.askForFiles(conn, event)
		case "Page.downloadWillBegin":
			t.noteDownload(event)
		case "Runtime.bindingCalled":
			t.takeReport(conn, event)
		}
	}
}
