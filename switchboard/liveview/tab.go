package liveview

import (
	"context"
	_ "embed"
	"time"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

const (
	world   = "bp-view"
	binding = "bpViewReport"
	// silenceLimit is how long a new tab may say nothing before the person is told.
	silenceLimit = 3 * time.Second
)

var (
	//go:embed inject/watch.js
	watchScript string
	//go:embed inject/passkey.js
	passkeyScript string
)

// params are the arguments of a call that the CDP library has no current type for.
type params = map[string]any

// tab is a tab on the stage. The stage's lock guards its state, and the page gets the exported part.
type tab struct {
	ID         string `json:"id"`
	URL        string `json:"url"`
	Loading    bool   `json:"loading"`
	CanBack    bool   `json:"canBack"`
	CanForward bool   `json:"canForward"`
	Cursor     string `json:"cursor"`
	Trouble    string `json:"trouble"` // "silent" or "crashed"

	stage    *stage
	conn     *devtools.Conn
	isPopup  bool
	prompts  []*prompt // unanswered; the newest is shown
	retake   *time.Timer
	retaking bool // the screencast has started, and shown nothing new yet
}

// send does not wait for the reply, which a tab withholds while it shows a dialog.
func (t *tab) send(method string, args any) *devtools.Pending {
	return t.conn.Send(t.stage.ctx, method, args)
}

// prepare also returns a channel that closes once the tab may navigate, or has proved silent.
func (t *tab) prepare() (*devtools.Events, <-chan struct{}) {
	events, enabled := t.instrument(t.conn)
	t.send("Fetch.enable", params{"handleAuthRequests": true, "patterns": []params{{"resourceType": "Document"}}})
	ready := make(chan struct{})
	go func() {
		t.readHistory()
		silence := time.AfterFunc(silenceLimit, func() {
			t.stage.change(func() { t.Trouble = "silent" })
			close(ready)
		})
		<-enabled.Done()
		if !t.isPopup {
			// A tab behind others draws nothing without this. It crashes the
			// renderer if it races a navigation, and a pop-up begins with one.
			<-t.send("Emulation.setFocusEmulationEnabled", params{"enabled": true}).Done()
		}
		if silence.Stop() {
			close(ready)
			return
		}
		<-ready
		t.stage.change(func() { t.Trouble = "" })
	}()
	return events, ready
}

// instrument sets up a tab or one of its cross-site frames. It leaves the
// Runtime domain off, since some sign-in pages take that for a robot.
func (t *tab) instrument(conn *devtools.Conn) (*devtools.Events, *devtools.Pending) {
	ctx := t.stage.ctx
	events := conn.Listen("Page.screencastFrame", "Page.frameNavigated", "Page.navigatedWithinDocument",
		"Page.frameStartedLoading", "Page.frameStoppedLoading", "Page.javascriptDialogOpening", "Page.javascriptDialogClosed",
		"Page.fileChooserOpened", "Runtime.bindingCalled", "Fetch.requestPaused", "Fetch.authRequired",
		"Target.attachedToTarget", "Inspector.targetCrashed")
	enabled := conn.Send(ctx, "Page.enable", nil)
	conn.Send(ctx, "Page.addScriptToEvaluateOnNewDocument", params{"source": watchScript, "worldName": world, "runImmediately": true})
	conn.Send(ctx, "Page.addScriptToEvaluateOnNewDocument", params{"source": passkeyScript, "runImmediately": true})
	conn.Send(ctx, "Page.setInterceptFileChooserDialog", params{"enabled": true})
	conn.Send(ctx, "Target.setAutoAttach", params{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": []params{{"type": "iframe"}}})
	t.bind(conn)
	return events, enabled
}

// bind lets watch.js report. With the Runtime domain off, it reaches only the documents that exist now.
func (t *tab) bind(conn *devtools.Conn) {
	conn.Send(t.stage.ctx, "Runtime.addBinding", params{"name": binding, "executionContextName": world})
}

// follow handles the events of the tab or of one of its frames until that closes.
func (t *tab) follow(conn *devtools.Conn, events *devtools.Events) {
	defer conn.Close()
	for {
		event, err := events.Next(t.stage.ctx)
		if err != nil {
			return
		}
		switch event.Method {
		case "Page.screencastFrame":
			t.takeFrame(event)
		case "Target.attachedToTarget":
			go t.followFrame(event)
		case "Inspector.targetCrashed":
			if conn == t.conn {
				t.stage.change(func() { t.Trouble = "crashed" })
			}
		case "Page.frameNavigated":
			t.bind(conn)
			t.trackNavigation(event)
		case "Page.navigatedWithinDocument", "Page.frameStartedLoading", "Page.frameStoppedLoading":
			t.trackNavigation(event)
		default:
			t.trackPrompts(conn, event)
		}
	}
}

func (t *tab) followFrame(event devtools.Event) {
	var attached struct{ TargetInfo struct{ TargetID string } }
	if event.Decode(&attached) != nil {
		return
	}
	if conn, err := t.stage.browser.DialTarget(t.stage.ctx, attached.TargetInfo.TargetID); err == nil {
		events, _ := t.instrument(conn)
		t.follow(conn, events)
	}
}

func (t *tab) trackNavigation(event devtools.Event) {
	var about struct {
		FrameID string
		Frame   struct{ ID string }
	}
	if event.Decode(&about) != nil || about.FrameID != t.ID && about.Frame.ID != t.ID {
		return
	}
	t.stage.change(func() {
		switch event.Method {
		case "Page.frameStartedLoading":
			t.Loading = true
		case "Page.frameStoppedLoading":
			t.Loading = false
		case "Page.frameNavigated":
			t.prompts, t.Trouble, t.Cursor = nil, "", ""
		}
	})
	t.readHistory()
}

func (t *tab) history() (history page.GetNavigationHistoryReply, err error) {
	ctx, cancel := context.WithTimeout(t.stage.ctx, silenceLimit)
	defer cancel()
	err = t.conn.Call(ctx, "Page.getNavigationHistory", nil, &history)
	return history, err
}

func (t *tab) readHistory() {
	if history, err := t.history(); err == nil {
		t.stage.change(func() {
			t.CanBack, t.CanForward = history.CurrentIndex > 0, history.CurrentIndex < len(history.Entries)-1
		})
	}
}

func (t *tab) step(by int) {
	history, err := t.history()
	if to := history.CurrentIndex + by; err == nil && to >= 0 && to < len(history.Entries) {
		t.send("Page.navigateToHistoryEntry", page.NewNavigateToHistoryEntryArgs(history.Entries[to].ID))
	}
}
