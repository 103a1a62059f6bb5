// Package share serves one connection to a browser to many clients, as a
// debugging port would. Each client gets a session of its own on that
// connection, and sees neither the other clients nor the sharing.
package share

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"

	cdpbrowser "github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/internal/fault"
)

// Options says how a browser is shared.
type Options struct {
	// ID ends the browser's WebSocket URL.
	ID string
	// Leftover is the Session of an earlier sharer that died on the same pipe. Ending it ends all that its clients left.
	Leftover string
	// Protocol returns the answer to /json/protocol, which no CDP method gives.
	Protocol func(ctx context.Context) ([]byte, error)
}

// Browser is a browser whose one connection is shared. It is safe for concurrent use.
type Browser struct {
	Version cdpbrowser.GetVersionReply
	// Session is the parent of every client's session.
	Session string

	options Options
	wire    devtools.Wire
	writing sync.Mutex
	own     *devtools.Conn // on Session
	order   tabOrder
	done    chan struct{}

	mu       sync.Mutex
	lastID   int32
	calls    map[int32]sentCall
	sessions map[string]*session // by the browser's id; "" is the connection itself
	// abandonedScratch has the ids of calls for a scratch tab whose client ended before the reply.
	abandonedScratch map[int32]bool
}

// session is a CDP session and the client that it belongs to.
type session struct {
	id       string
	client   *Client
	targetID string
	isPage   bool
	parent   *session
	children map[*session]struct{}
	calls    map[int32]struct{}
}

// sentCall is a call that awaits its reply under an id of ours.
type sentCall struct {
	session  *session
	clientID int32
	// opensScratchTab marks a call whose new tab is closed when the client ends.
	opensScratchTab bool
}

// New takes over a wire to a browser, and returns once the browser has answered. It closes the wire if it fails.
func New(ctx context.Context, wire devtools.Wire, options Options) (*Browser, error) {
	b := &Browser{
		options: options, wire: wire, done: make(chan struct{}),
		lastID: rand.Int32N(math.MaxInt32), // the pipe may still hold replies to an earlier sharer
		calls:  map[int32]sentCall{}, sessions: map[string]*session{}, abandonedScratch: map[int32]bool{},
	}
	self := newClient(b)
	self.root = b.addSession("", self, nil)
	root := devtools.NewConn(self)
	go b.read()
	if err := b.greet(ctx, root); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Browser) greet(ctx context.Context, root *devtools.Conn) error {
	if b.options.Leftover != "" {
		root.Send(ctx, "Target.detachFromTarget", target.NewDetachFromTargetArgs().SetSessionID(target.SessionID(b.options.Leftover)))
	}
	version := root.Send(ctx, "Browser.getVersion", nil)
	var attached target.AttachToBrowserTargetReply
	if err := root.Call(ctx, "Target.attachToBrowserTarget", nil, &attached); err != nil {
		return err
	}
	b.Session, b.own = string(attached.SessionID), root.Session(attached.SessionID)
	b.order.follow(b.own)
	return errors.Join(version.Wait(&b.Version), b.own.Call(ctx, "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true), nil))
}

// Close ends the connection, and with it every client.
func (b *Browser) Close() {
	_ = b.wire.Close()
	b.end()
}

// Done is closed once the connection has ended.
func (b *Browser) Done() <-chan struct{} { return b.done }

func (b *Browser) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if root := b.sessions[""]; root != nil {
		b.removeSession(root, errBrowserGone)
		close(b.done)
	}
}

// Connect gives a new client a session with a target, or with the browser as a whole for "".
func (b *Browser) Connect(ctx context.Context, targetID string) (*Client, error) {
	type outcome struct {
		client *Client
		err    error
	}
	attached := make(chan outcome)
	go func() {
		// The browser attaches whether or not the caller waits, and only its reply says what to detach.
		client, err := b.attach(context.WithoutCancel(ctx), targetID)
		select {
		case attached <- outcome{client, err}:
		case <-ctx.Done():
			if err == nil {
				_ = client.Close()
			}
		}
	}()
	select {
	case got := <-attached:
		return got.client, got.err
	case <-ctx.Done():
		return nil, fault.NoBrowser.Wrap(fault.Because(ctx.Err(), "the browser did not open a session in time"))
	}
}

func (b *Browser) attach(ctx context.Context, targetID string) (_ *Client, err error) {
	var attached target.AttachToTargetReply
	if targetID == "" {
		err = b.own.Call(ctx, "Target.attachToBrowserTarget", nil, &attached)
	} else {
		err = b.own.Call(ctx, "Target.attachToTarget", target.NewAttachToTargetArgs(target.ID(targetID)).SetFlatten(true), &attached)
	}
	if _, refused := errors.AsType[*devtools.CallError](err); refused && targetID != "" {
		return nil, fault.Failed.Wrap(devtools.ErrNoTarget)
	} else if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[string(attached.SessionID)]
	if s == nil || s.id == "" { // it has ended already
		return nil, fault.Failed.Wrap(devtools.ErrNoTarget)
	}
	s.client = newClient(b)
	s.client.root = s
	return s.client, nil
}

// addSession notes a session, unless it is known. The mutex is held.
func (b *Browser) addSession(id string, client *Client, parent *session) *session {
	if known := b.sessions[id]; known != nil {
		return known
	}
	s := &session{id: id, client: client, parent: parent, children: map[*session]struct{}{}, calls: map[int32]struct{}{}}
	b.sessions[id] = s
	if parent != nil {
		parent.children[s] = struct{}{}
	}
	return s
}

// removeSession forgets a session with its children and calls, and ends the clients whose own they were. The mutex is held.
func (b *Browser) removeSession(s *session, why error) {
	for child := range s.children {
		b.removeSession(child, why)
	}
	for id := range s.calls {
		if b.calls[id].opensScratchTab {
			b.abandonedScratch[id] = true
		}
		b.forgetCall(id)
	}
	delete(b.sessions, s.id)
	if s.parent != nil {
		delete(s.parent.children, s)
	}
	if s.client.root == s {
		s.client.inbox.end(why)
	}
}

func (b *Browser) noteCall(sent sentCall) (id int32) {
	for taken := true; taken; _, taken = b.calls[b.lastID] {
		b.lastID = b.lastID%math.MaxInt32 + 1
	}
	b.calls[b.lastID] = sent
	sent.session.calls[b.lastID] = struct{}{}
	sent.session.client.waiting++
	return b.lastID
}

func (b *Browser) forgetCall(id int32) {
	s := b.calls[id].session
	delete(b.calls, id)
	delete(s.calls, id)
	s.client.waiting--
}

func (b *Browser) closeTab(id target.ID) {
	b.own.Send(context.Background(), "Target.closeTarget", target.NewCloseTargetArgs(id))
}

func (b *Browser) write(message []byte) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	if err := b.wire.Write(message); err != nil {
		return errBrowserGone
	}
	return nil
}

// read passes each message to its client. It never waits for one.
func (b *Browser) read() {
	defer b.Close()
	for {
		message, err := b.wire.Read()
		if err != nil {
			return
		}
		// What cannot be read is the rest of a message that an earlier sharer began, or an error that names no call.
		if a, ok := parseAnswer(message); ok {
			if client, id, session := b.route(a); client != nil {
				client.deliver(a.encode(id, session))
			}
		}
	}
}

// route finds whom a message is for, and the id and session under which that client knows it.
func (b *Browser) route(a answer) (client *Client, id int32, sessionID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[a.session]
	if a.method == "" && b.abandonedScratch[a.id] {
		delete(b.abandonedScratch, a.id)
		go b.closeTab(a.createdTarget()) // the reader must not wait for a write
		return nil, 0, ""
	}
	if a.method == "" {
		sent, ok := b.calls[a.id]
		// The error for a session that has just ended names none.
		if !ok || a.session != "" && a.session != sent.session.id {
			return nil, 0, ""
		}
		b.forgetCall(a.id)
		s, id = sent.session, sent.clientID
		if sent.opensScratchTab {
			s.client.scratchTabs = append(s.client.scratchTabs, a.createdTarget())
		}
	}
	if s == nil {
		return nil, 0, ""
	}
	switch a.method {
	case "Target.attachedToTarget":
		if attached := a.attachment(); attached.Session != "" {
			child := b.addSession(attached.Session, s.client, s)
			child.targetID, child.isPage = attached.Target.ID, attached.Target.Type == "page"
		}
	case "Target.detachedFromTarget":
		if child := b.sessions[a.attachment().Session]; child != nil && child.parent == s {
			b.removeSession(child, errTargetClosed)
		}
	}
	if s != s.client.root {
		sessionID = s.id
	}
	return s.client, id, sessionID
}
