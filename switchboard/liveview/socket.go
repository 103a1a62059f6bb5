package liveview

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

const (
	maxSockets      = 128
	maxMessageBytes = 8 << 20 // far above any paste
	maxQueuedEvents = 64
	writeTimeout    = time.Minute
	// readTimeout allows for a page in a hidden tab, whose timers run once a minute.
	readTimeout = 3 * time.Minute
)

// socket is the connection to one open page.
type socket struct {
	conn   *websocket.Conn
	woken  chan struct{}
	events chan []byte
	gone   chan struct{}
}

// event is something that a page is told once. One member is set.
type event struct {
	Copied     string `json:"copied,omitempty"`
	Notice     string `json:"notice,omitempty"`
	Unfinished string `json:"unfinished,omitempty"` // why Done did not end the view
	TabbedOut  string `json:"tabbedOut,omitempty"`  // "forward" or "backward"
}

// message is what a page sends. Type says which of the other members count.
type message struct {
	Type   string
	Tab    string // the tab that the person saw
	URL    string
	On     bool
	Size   screenSize
	Answer answer
	Input  inputEvent
}

func (s *Server) withSocket(w http.ResponseWriter, r *http.Request, serve func(*socket)) {
	s.mu.Lock()
	full := len(s.sockets) >= maxSockets
	s.mu.Unlock()
	if full {
		http.Error(w, "The live view is open in too many pages. Close some of them.", http.StatusTooManyRequests)
		return
	}
	upgrader := websocket.Upgrader{HandshakeTimeout: devtools.StepTimeout}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	conn.SetReadLimit(maxMessageBytes)
	opened := &socket{conn: conn, woken: make(chan struct{}, 1), events: make(chan []byte, maxQueuedEvents), gone: make(chan struct{})}
	defer close(opened.gone)
	defer opened.close()
	defer context.AfterFunc(s.ctx, opened.close)()

	s.mu.Lock()
	s.sockets[opened] = struct{}{}
	s.mu.Unlock()
	serve(opened)
	s.mu.Lock()
	delete(s.sockets, opened)
	s.mu.Unlock()
}

func (s *socket) close() { _ = s.conn.Close() }

// wake has the page's state and picture sent, if they have changed.
func (s *socket) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

func (s *socket) tell(news event) {
	encoded, _ := json.Marshal(news) // plain data always encodes
	s.queue(encoded)
}

func (s *socket) queue(text []byte) {
	select {
	case s.events <- text:
	default: // the page has stopped reading
	}
}

// next returns the page's next message. It answers a ping itself, with an
// empty message, by which the page tells a still picture from a stalled link.
func (s *socket) next() (received message, ok bool) {
	for {
		_ = s.conn.SetReadDeadline(time.Now().Add(readTimeout))
		_, text, err := s.conn.ReadMessage()
		if err != nil {
			return received, false
		}
		if len(text) > 0 {
			return received, json.Unmarshal(text, &received) == nil
		}
		s.queue([]byte{})
	}
}

// write sends events, and after each wake what due returns, until the socket closes.
func (s *socket) write(due func() (state, frame []byte)) {
	defer s.close()
	var sentState []byte
	for {
		select {
		case <-s.gone:
			return
		case text := <-s.events:
			if !s.send(websocket.TextMessage, text) {
				return
			}
		case <-s.woken:
			state, frame := due()
			if !bytes.Equal(state, sentState) && !s.send(websocket.TextMessage, state) {
				return
			}
			sentState = state
			if frame != nil && !s.send(websocket.BinaryMessage, frame) {
				return
			}
		}
	}
}

func (s *socket) send(kind int, data []byte) bool {
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	return s.conn.WriteMessage(kind, data) == nil
}
