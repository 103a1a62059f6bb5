package liveview

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

const (
	maxMessageBytes = 8 << 20 // far above any paste
	inputBacklog    = 4096
	writeTimeout    = time.Minute
)

// viewer is one open page of the view.
type viewer struct {
	stage  *stage
	socket *websocket.Conn
	woken  chan struct{}
	gone   chan struct{}

	// Guarded by the stage's lock.
	drawing bool // a frame is on its way, or being drawn
	refusal string
}

// scene is all that a page shows besides the picture. It is sent whole whenever it changes.
type scene struct {
	Label   string  `json:"label"`
	Tabs    []*tab  `json:"tabs"`
	Shown   string  `json:"shown"`
	Prompt  *prompt `json:"prompt"`
	Refusal string  `json:"refusal"`
	Ended   string  `json:"ended"`
}

// message is what a page sends. Type says which of the other members count.
type message struct {
	Type   string
	Tab    string // the tab that the person saw
	URL    string
	Answer answer
	Input  input
}

func (s *stage) serveViewer(socket *websocket.Conn) {
	v := &viewer{stage: s, socket: socket, woken: make(chan struct{}, 1), gone: make(chan struct{})}
	hangUp := func() { _ = socket.Close() }
	defer hangUp()
	defer context.AfterFunc(s.ctx, hangUp)()
	defer close(v.gone)
	s.change(func() { s.viewers[v] = struct{}{} })
	defer s.change(func() { delete(s.viewers, v) })
	go func() {
		defer hangUp()
		v.write()
	}()
	v.read()
}

func (v *viewer) wake() {
	select {
	case v.woken <- struct{}{}:
	default:
	}
}

// write sends a frame only once the last one is drawn, and then the newest, so
// a slow link skips frames instead of queueing them.
func (v *viewer) write() {
	var sentScene, sentFrame []byte
	for {
		select {
		case <-v.woken:
		case <-v.gone:
			return
		}
		scene, frame := v.due(sentFrame)
		_ = v.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
		if !bytes.Equal(scene, sentScene) {
			if sentScene = scene; v.socket.WriteMessage(websocket.TextMessage, scene) != nil {
				return
			}
		}
		if frame != nil {
			if sentFrame = frame; v.socket.WriteMessage(websocket.BinaryMessage, frame) != nil {
				return
			}
		}
	}
}

func (v *viewer) due(sentFrame []byte) (encodedScene, frame []byte) {
	s := v.stage
	s.mu.Lock()
	defer s.mu.Unlock()
	now := scene{Label: s.label, Tabs: append([]*tab{}, s.tabs...), Refusal: v.refusal, Ended: s.ended}
	if s.shown != nil {
		now.Shown = s.shown.ID
		if open := s.shown.prompts; len(open) > 0 {
			now.Prompt = open[len(open)-1]
		}
	}
	if !v.drawing && s.frame != nil && !bytes.Equal(s.frame, sentFrame) {
		v.drawing, frame = true, s.frame
	}
	encodedScene, _ = json.Marshal(now) // plain data always encodes
	return encodedScene, frame
}

func (v *viewer) read() {
	// Input waits for the tab, so it has a queue of its own: Reload and Done must work on a frozen one.
	inputs := make(chan func(), inputBacklog)
	defer close(inputs)
	go func() {
		for deliver := range inputs {
			deliver()
		}
	}()
	v.socket.SetReadLimit(maxMessageBytes)
	for {
		var received message
		if v.socket.ReadJSON(&received) != nil {
			return
		}
		v.stage.mu.Lock()
		tab, ended := v.stage.find(received.Tab), v.stage.ended != ""
		v.stage.mu.Unlock()
		switch {
		case ended:
		case received.Type == "drawn":
			v.stage.change(func() { v.drawing = false })
		case received.Type == "done":
			v.stage.end(endedByPerson)
		case received.Type == "go":
			v.visit(tab, received.URL)
		case tab == nil:
		case received.Type == "input":
			inputs <- func() { tab.deliver(received.Input) }
		default:
			tab.obey(received)
		}
	}
}

func (t *tab) obey(command message) {
	switch command.Type {
	case "answer":
		t.answer(command.Answer)
	case "back":
		t.step(-1)
	case "forward":
		t.step(1)
	case "reload":
		t.send("Page.reload", nil)
	case "show":
		t.stage.change(func() { t.stage.shown = t.stage.find(t.ID) })
	case "close":
		t.send("Page.close", nil)
	}
}

// visit goes to an address from the address bar. It keeps to the web, since
// the link may be in the hands of an agent that is not to read local files.
func (v *viewer) visit(tab *tab, typed string) {
	s := v.stage
	address, err := devtools.NormalizeURL(typed)
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	refusal := ""
	switch {
	case err != nil || scheme != "http" && scheme != "https":
		refusal = "The live view opens only web addresses, such as example.com/login."
	case tab != nil:
		tab.send("Page.navigate", page.NewNavigateArgs(address))
	default:
		if err := s.openTab(address); err != nil {
			refusal = "No tab could be opened: " + err.Error()
		}
	}
	s.change(func() { v.refusal = refusal })
}

func (s *stage) openTab(address string) error {
	id, err := s.browser.OpenBackgroundTab(s.ctx)
	if err != nil {
		return err
	}
	return s.attach(s.ctx, &tab{ID: id}, address)
}
