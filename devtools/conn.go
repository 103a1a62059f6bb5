package devtools

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/mafredri/cdp/protocol/target"
	"github.com/segmentio/encoding/json"
)

// ErrConnLost is in the chain of an error when the connection ended under a
// call. The call may have run, so it must not be sent again.
var ErrConnLost = errors.New("the connection to the browser closed")

// Conn is a CDP session with a browser, tab or frame. It is safe for
// concurrent use. Call and Send take the argument and reply types of
// github.com/mafredri/cdp/protocol, or any others with the same JSON.
type Conn struct {
	mux     *mux
	parent  *Conn
	session string
	done    chan struct{}

	listeners map[*Events]struct{} // guarded by the mux's mutex
}

// mux sorts the messages of one wire into its flat sessions.
type mux struct {
	wire     Wire
	outgoing chan *Pending

	mu       sync.Mutex
	lastID   int
	calls    map[int]*Pending
	sessions map[string]*Conn
}

// NewConn speaks CDP on a wire, and closes the wire when it ends.
func NewConn(wire Wire) *Conn {
	m := &mux{wire: wire, outgoing: make(chan *Pending), calls: map[int]*Pending{}, sessions: map[string]*Conn{}}
	root := m.addSession(nil, "")
	go m.read(root)
	go m.write(root)
	return root
}

// Session returns the flat child session with that id, as Target.attachToTarget
// or Target.attachedToTarget on this Conn named it. It ends when its target or this Conn does.
func (c *Conn) Session(id target.SessionID) *Conn {
	c.mux.mu.Lock()
	defer c.mux.mu.Unlock()
	if known := c.mux.sessions[string(id)]; known != nil {
		return known
	}
	child := c.mux.addSession(c, string(id))
	if c.Ended() {
		c.mux.endSession(child, nil)
	}
	return child
}

// Close ends the session and leaves the browser and its tabs alone.
func (c *Conn) Close() {
	if c.parent != nil && !c.Ended() {
		ctx, cancel := context.WithTimeout(context.Background(), StepTimeout)
		defer cancel()
		c.parent.Send(ctx, "Target.detachFromTarget", target.NewDetachFromTargetArgs().SetSessionID(target.SessionID(c.session)))
	}
	c.end(nil)
}

// Done is closed once the session has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Ended reports whether Done is closed.
func (c *Conn) Ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *Conn) end(cause error) {
	c.mux.mu.Lock()
	c.mux.endSession(c, cause)
	c.mux.mu.Unlock()
	if c.parent == nil {
		_ = c.mux.wire.Close()
	}
}

func (m *mux) addSession(parent *Conn, id string) *Conn {
	m.sessions[id] = &Conn{mux: m, parent: parent, session: id, done: make(chan struct{}), listeners: map[*Events]struct{}{}}
	return m.sessions[id]
}

// endSession fails the session's calls, with cause if there is one, and ends its children. The mutex is held.
func (m *mux) endSession(c *Conn, cause error) {
	if c.Ended() {
		return
	}
	close(c.done)
	delete(m.sessions, c.session)
	for _, call := range m.calls {
		if call.conn == c {
			m.settle(call, nil, call.cutOff(cause))
		}
	}
	for _, child := range m.sessions {
		if child.parent == c {
			m.endSession(child, cause)
		}
	}
}

func (m *mux) write(root *Conn) {
	for {
		select {
		case call := <-m.outgoing:
			err := m.wire.Write(call.message)
			call.message = nil
			close(call.sent)
			if err != nil {
				root.end(nil)
			}
		case <-root.done:
			return
		}
	}
}

// incoming is a reply or an event. Results and parameters stay unparsed until someone wants them.
type incoming struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *CallError      `json:"error"`
}

func (m *mux) read(root *Conn) {
	for {
		message, err := m.wire.Read()
		if errors.Is(err, errTooLarge) {
			root.end(err)
			return
		}
		var in incoming
		if err == nil {
			_, err = json.Parse(message, &in, json.DontCopyRawMessage)
		}
		if err != nil {
			root.end(nil)
			return
		}
		m.mu.Lock()
		if in.Method != "" {
			m.deliverEvent(in)
		} else if call := m.calls[in.ID]; call != nil {
			m.deliverReply(call, in)
		}
		m.mu.Unlock()
	}
}

func (m *mux) deliverEvent(in incoming) {
	event := Event{Method: in.Method, Params: in.Params}
	if session := m.sessions[in.Session]; session != nil {
		for listener := range session.listeners {
			listener.offer(event)
		}
	}
	if in.Method == "Target.detachedFromTarget" {
		var detached target.DetachedFromTargetReply
		_ = event.Decode(&detached)
		if child := m.sessions[string(detached.SessionID)]; child != nil && child.parent != nil {
			m.endSession(child, nil)
		}
	}
}

func (m *mux) deliverReply(call *Pending, in incoming) {
	switch {
	case in.Error == nil:
		m.settle(call, in.Result, nil)
	case in.Error.Code == SessionNotFound && call.conn.parent != nil:
		m.endSession(call.conn, nil)
	default:
		in.Error.Method = call.method
		m.settle(call, nil, in.Error)
	}
}

// JSON-RPC's and Chromium's codes for a refused call.
const (
	InvalidRequest  = -32600
	InvalidParams   = -32602
	ParseError      = -32700
	ServerError     = -32000
	SessionNotFound = -32001
)

// CallError is the browser's refusal of a call.
type CallError struct {
	Method  string `json:"-"`
	Code    int64  `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func (e *CallError) Error() string {
	if e.Data != nil {
		return fmt.Sprintf("%s: %s (%v)", e.Method, e.Message, e.Data)
	}
	return e.Method + ": " + e.Message
}
