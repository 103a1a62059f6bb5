package liveview

import (
	"bytes"
	"slices"

	"github.com/segmentio/encoding/json"
)

const maxQueuedInputs = 4096

// viewer is one open page that shows a profile's tab.
type viewer struct {
	*socket
	view      *browserView
	thumbnail bool

	// Guarded by the view's lock.
	size      screenSize
	drawing   bool // a frame is on its way, or being drawn
	sentTab   *tab
	sentFrame []byte
}

// viewState is all that a page shows besides the picture. It is sent whole whenever it changes.
type viewState struct {
	profileState
	Purpose   string     `json:"purpose"` // "watch", "sign-in" or "help"
	Message   string     `json:"message"`
	Overview  bool       `json:"overview"` // there is a page of all profiles to go back to
	Following bool       `json:"following"`
	Fitted    bool       `json:"fitted"`
	Tab       *tabState  `json:"tab"` // nil until the view has attached to the shown tab
	Prompt    *prompt    `json:"prompt"`
	Downloads []download `json:"downloads"`
	Checking  bool       `json:"checking"`
	Ended     Ending     `json:"ended"`
	Verdict   string     `json:"verdict"`
}

// profileState is the part of a viewState that the overview shows too.
type profileState struct {
	Name     string      `json:"name"`
	Color    string      `json:"color"`
	Browser  string      `json:"browser"` // "running", "silent" or "stopped"
	Tabs     []listedTab `json:"tabs"`
	Shown    string      `json:"shown"`
	Followed string      `json:"followed"`
}

func (b *browserView) serveViewer(socket *socket, thumbnail bool) {
	v := &viewer{socket: socket, view: b, thumbnail: thumbnail}
	b.update(func() { b.viewers[v] = struct{}{} })
	b.refreshSoon()
	go socket.write(v.due)
	v.read()
	b.update(func() {
		delete(b.viewers, v)
		if b.fitTo == v {
			b.fitTo = nil
		}
		if b.server.overview != nil && !thumbnail {
			b.picks = nil // its card goes back to following the sessions
		}
	})
	b.refreshSoon()
}

// due yields a frame only once the last one is drawn, and then the newest, so
// a slow link skips frames instead of queueing them.
func (v *viewer) due() (state, frame []byte) {
	b := v.view
	ended, verdict := b.server.outcome()
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.state()
	now.Ended, now.Verdict = ended, verdict
	if v.sentTab != b.shown {
		v.sentTab, v.sentFrame = b.shown, nil
	}
	if !v.drawing && b.cast.frame != nil && !bytes.Equal(b.cast.frame, v.sentFrame) {
		v.drawing, v.sentFrame, frame = true, b.cast.frame, b.cast.frame
	}
	state, _ = json.Marshal(map[string]viewState{"state": now}) // plain data always encodes
	return state, frame
}

func (b *browserView) profileState() profileState {
	now := profileState{
		Name: b.profile.Name, Color: b.profile.Color, Browser: "running",
		Tabs: append([]listedTab{}, b.listed...), Shown: b.wantedTab(), Followed: b.followed,
	}
	if b.browser == nil {
		now.Browser, now.Shown = "stopped", ""
	} else if b.silent {
		now.Browser = "silent"
	}
	return now
}

func (b *browserView) state() viewState {
	now := viewState{
		profileState: b.profileState(), Purpose: "watch", Overview: b.server.overview != nil,
		Fitted: b.fitTo != nil, Downloads: append([]download{}, b.downloads...), Checking: b.checking,
	}
	now.Following = !slices.ContainsFunc(b.picks, b.isListed)
	switch {
	case b.task == nil:
	case b.task.Message != "":
		now.Purpose, now.Message = "help", b.task.Message
	default:
		now.Purpose = "sign-in"
	}
	if b.shown != nil {
		now.Tab = &b.shown.tabState
		if open := b.shown.prompts; len(open) > 0 {
			now.Prompt = open[len(open)-1]
		}
	}
	return now
}

func (v *viewer) read() {
	// Input waits for the tab, so it has a queue of its own: Reload and Done must work on a frozen one.
	inputs := make(chan func(), maxQueuedInputs)
	defer close(inputs)
	go func() {
		for deliver := range inputs {
			deliver()
		}
	}()
	b := v.view
	for received, ok := v.next(); ok; received, ok = v.next() {
		b.mu.Lock()
		t := b.attached[received.Tab]
		b.mu.Unlock()
		switch {
		case b.server.Ending() != "":
		case received.Type == "input" && t != nil:
			inputs <- func() { t.deliver(v, received.Input) }
		case received.Type == "go":
			v.goTo(t, received.URL)
		case v.handleViewCommand(received):
		case t != nil:
			v.handleTabCommand(t, received)
		}
	}
}

func (v *viewer) handleViewCommand(command message) (handled bool) {
	b := v.view
	switch command.Type {
	case "drawn":
		b.update(func() { v.drawing = false })
	case "size":
		b.update(func() {
			v.size = command.Size.bounded()
			if b.task != nil {
				b.fitTo = v
			}
		})
	case "fit":
		b.update(func() {
			b.fitTo = nil
			if command.On {
				b.fitTo = v
			}
		})
	case "show":
		b.update(func() {
			if b.isListed(command.Tab) {
				b.pick(command.Tab)
			}
		})
	case "follow":
		b.update(func() { b.picks = nil })
		b.refreshSoon()
	case "done":
		go v.finish(command.On)
	case "cancel":
		b.server.end(PressedCancel, "")
	default:
		return false
	}
	return true
}

func (v *viewer) handleTabCommand(t *tab, command message) {
	switch command.Type {
	case "answer":
		t.answer(v, command.Answer)
	case "back":
		t.notePerson(v)
		t.stepHistory(-1)
	case "forward":
		t.notePerson(v)
		t.stepHistory(1)
	case "reload":
		t.notePerson(v)
		t.send("Page.reload", nil)
	case "close":
		t.send("Page.close", nil)
	}
}
