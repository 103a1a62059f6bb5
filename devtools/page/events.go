package page

import (
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/dialogs"
)

var watchedEvents = []string{
	"Page.frameRequestedNavigation", "Page.frameStartedNavigating", "Page.frameStartedLoading", "Page.frameNavigated",
	"Page.navigatedWithinDocument", "Page.frameStoppedLoading", "Page.frameDetached", "Page.windowOpen",
	dialogs.Opening, dialogs.Closed, "Page.downloadWillBegin", "Page.downloadProgress",
	"Page.fileChooserOpened", "Input.dragIntercepted", "Inspector.targetCrashed", "Inspector.targetReloadedAfterCrash",
}

// event holds the fields that bp reads from any of the watched events.
type event struct {
	FrameID        string `json:"frameId"`
	URL            string `json:"url"`
	Disposition    string `json:"disposition"`
	NavigationType string `json:"navigationType"`
	Type           string `json:"type"`
	Frame          struct {
		ID             string `json:"id"`
		ParentID       string `json:"parentId"`
		UnreachableURL string `json:"unreachableUrl"`
	} `json:"frame"`
	GUID              string          `json:"guid"`
	SuggestedFilename string          `json:"suggestedFilename"`
	State             string          `json:"state"`
	ReceivedBytes     float64         `json:"receivedBytes"`
	BackendNodeID     int             `json:"backendNodeId"`
	Data              json.RawMessage `json:"data"`
}

// load is a frame's navigation during a run.
type load struct {
	requested   time.Time // by the page; the browser may yet drop it
	started     bool
	underWay    bool
	committed   bool
	moved       bool // within the document
	url         string
	unreachable string
}

// watch follows a link's events for as long as it stands, between calls too.
func (t *Tab) watch(l *link) {
	for {
		select {
		case <-l.events.Ready():
			t.drain(l)
		case <-l.Done():
			return
		}
	}
}

// drain takes in the events that have come. After a reply, that includes all that came before it.
func (t *Tab) drain(l *link) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for raw, ok := l.events.Poll(); ok; raw, ok = l.events.Poll() {
		var e event
		if raw.Decode(&e) != nil {
			continue
		}
		if l == t.link {
			t.noteTabEvent(raw, e)
		}
		if r := t.current; r != nil {
			r.noteEvent(l, raw, e)
			r.signal()
		}
	}
}

func (t *Tab) noteTabEvent(raw devtools.Event, e event) {
	switch raw.Method {
	case "Inspector.targetCrashed":
		t.crashed, t.dialog = true, nil
		t.forgetWorld()
	case "Inspector.targetReloadedAfterCrash":
		t.crashed = false
	case dialogs.Opening:
		t.dialog = readDialog(t.link, raw)
	case dialogs.Closed:
		t.dialog = nil
	case "Page.frameStartedNavigating":
		if e.FrameID == t.mainFrame && !sameDocument(e) {
			t.arriving = e.URL
			t.forgetWorld()
		}
	case "Page.frameNavigated":
		if e.Frame.ParentID == "" {
			t.mainFrame, t.arriving = e.Frame.ID, ""
			t.documents++
			t.forgetWorld()
		}
	case "Page.frameStoppedLoading", "Page.downloadWillBegin":
		if e.FrameID == t.mainFrame {
			t.arriving = ""
		}
	}
}

// forgetWorld is due as soon as a navigation starts, since the next document may give the world's id another meaning.
func (t *Tab) forgetWorld() {
	t.world = 0
	t.worldEpoch++
}

func sameDocument(e event) bool { return strings.HasSuffix(e.NavigationType, "ameDocument") }

func (r *run) noteEvent(l *link, raw devtools.Event, e event) {
	switch raw.Method {
	case "Inspector.targetCrashed":
		if l == r.link && (!r.leaving || r.loadOf(r.mainFrame).started) {
			r.abort(r.blocker())
		}
	case dialogs.Opening:
		if l == r.link {
			r.answerDialog()
		}
	case "Page.windowOpen":
		r.popups = append(r.popups, e.URL)
	case "Page.downloadWillBegin", "Page.downloadProgress":
		r.noteDownload(e)
	case "Page.fileChooserOpened":
		r.chooser = &fileChooser{link: l, frameID: e.FrameID, node: e.BackendNodeID}
	case "Input.dragIntercepted":
		r.drag = e.Data
	default:
		r.noteLoad(raw.Method, e)
	}
}

func (r *run) loadOf(frameID string) *load {
	if r.loads[frameID] == nil {
		r.loads[frameID] = &load{}
	}
	return r.loads[frameID]
}

func (r *run) noteLoad(method string, e event) {
	l := r.loadOf(e.FrameID + e.Frame.ID) // an event has one or the other
	switch method {
	case "Page.frameRequestedNavigation":
		if e.Disposition == "currentTab" {
			l.requested = time.Now()
		} else if e.Disposition != "download" && !slices.Contains(r.popups, e.URL) {
			r.popups = append(r.popups, e.URL)
		}
	case "Page.frameStartedNavigating":
		l.url = e.URL
		l.started, l.underWay, l.requested = true, true, time.Time{}
	case "Page.frameStartedLoading":
		if !l.requested.IsZero() {
			l.started, l.underWay, l.requested = true, true, time.Time{}
		}
	case "Page.frameNavigated":
		// A page from the back-forward cache has stopped loading before it arrives.
		l.underWay = e.Type != "BackForwardCacheRestore"
		l.committed, l.unreachable = true, e.Frame.UnreachableURL
	case "Page.navigatedWithinDocument":
		l.moved = true
		if !l.committed && r.arriving == "" {
			l.underWay, l.requested = false, time.Time{}
		}
	case "Page.frameStoppedLoading":
		l.underWay = false
	case "Page.frameDetached":
		*l = load{}
	}
}
