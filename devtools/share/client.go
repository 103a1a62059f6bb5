package share

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

const (
	// maxCallBytes leaves room for the id and session that a call gains here.
	maxCallBytes = devtools.MaxCallBytes - 1<<10
	// maxWaitingCalls is far above what any client keeps in flight.
	maxWaitingCalls = 100_000
)

// Why a client's connection ends.
var (
	errBrowserGone  = errors.New("the browser closed the connection")
	errTargetClosed = errors.New("the target was closed")
	errClosed       = errors.New("the connection was closed")
	errCallTooLarge = fmt.Errorf("a message is over the browser's limit of %d MB", devtools.MaxCallBytes>>20)
	errNotReading   = fmt.Errorf("the client has left over %d MB unread", maxQueuedBytes>>20)
)

// Client is one client's wire to the shared browser.
type Client struct {
	browser *Browser
	root    *session
	inbox   inbox
	vet     Vet

	choseDownloads atomic.Bool

	// The browser's mutex guards these.
	waiting     int // calls
	scratchTabs []target.ID
}

// Vet sees each of a client's calls before the browser does. An error refuses the call with its text.
type Vet func(method string, params []byte) error

// ErrEndClient is a Vet's way to have the call succeed without reaching the browser, and then to end the client.
var ErrEndClient = errors.New("the client has asked to end")

func newClient(b *Browser) *Client {
	return &Client{browser: b, inbox: newInbox()}
}

// Read returns the next message from the browser. Those that came before the end are still given.
func (c *Client) Read() ([]byte, error) { return c.inbox.take() }

// Write passes a message to the browser, or answers it with the reason why not. An error means that the client has ended.
func (c *Client) Write(message []byte) error {
	parsed, refusal := parseCall(message)
	if refusal == nil && c.vet != nil {
		err := c.vet(parsed.Method, parsed.Params)
		if errors.Is(err, ErrEndClient) {
			c.deliver(answer{members: []byte(`"result":{}`)}.encode(*parsed.ID, parsed.Session))
			return c.end(errClosed)
		} else if err != nil {
			refusal = &devtools.CallError{Code: devtools.ServerError, Message: err.Error()}
		}
	}
	var id int32
	var s *session
	if refusal == nil {
		id, s, refusal = c.register(parsed)
	}
	if refusal != nil {
		c.deliver(parsed.refuse(refusal))
		return c.inbox.err()
	}
	outgoing := parsed.encode(id, s.id)
	if len(outgoing) > maxCallBytes { // the browser would stop listening to everyone
		return c.end(errCallTooLarge)
	}
	c.noteUse(parsed, s)
	return c.browser.write(outgoing)
}

// register gives a call an id that is unique on the connection, if its session is the client's own.
func (c *Client) register(parsed call) (id int32, s *session, refusal *devtools.CallError) {
	b := c.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	s = b.sessions[c.root.id]
	if parsed.Session != "" {
		s = b.sessions[parsed.Session]
	}
	switch {
	case s == nil || s.client != c:
		return 0, nil, &devtools.CallError{Code: devtools.SessionNotFound, Message: "Session with given id not found."}
	case c.waiting >= maxWaitingCalls:
		return 0, nil, &devtools.CallError{Code: devtools.ServerError, Message: fmt.Sprintf("Over %d calls are waiting for a reply", maxWaitingCalls)}
	}
	return b.noteCall(sentCall{s, *parsed.ID, parsed.opensScratchTab()}), s, nil
}

// noteUse keeps what CDP does not tell: the order of /json/list, and who decides about downloads.
func (c *Client) noteUse(parsed call, s *session) {
	switch parsed.Method {
	case "Browser.setDownloadBehavior", "Page.setDownloadBehavior":
		var args browser.SetDownloadBehaviorArgs
		if json.Unmarshal(parsed.Params, &args) == nil && args.BrowserContextID == nil {
			c.choseDownloads.Store(true)
		}
	case "Page.bringToFront":
		c.browser.order.use(s.targetID)
	case "Target.activateTarget":
		var args target.ActivateTargetArgs
		if json.Unmarshal(parsed.Params, &args) == nil {
			c.browser.order.use(string(args.TargetID))
		}
	}
}

func (c *Client) deliver(message []byte) {
	if !c.inbox.put(message) {
		go func() { _ = c.end(errNotReading) }() // ending writes to the browser, which its reader must not wait for
	}
}

// Close ends the client's sessions, and with them whatever they had switched on.
func (c *Client) Close() error {
	_ = c.end(errClosed)
	return nil
}

// end returns why.
func (c *Client) end(why error) error {
	b := c.browser
	if c.root.id == "" {
		b.Close()
		return why
	}
	b.mu.Lock()
	isOpen := b.sessions[c.root.id] == c.root
	if isOpen {
		b.removeSession(c.root, why)
	}
	scratchTabs := c.scratchTabs
	b.mu.Unlock()
	if isOpen {
		for _, id := range scratchTabs {
			b.closeTab(id)
		}
		b.own.Send(context.Background(), "Target.detachFromTarget", target.NewDetachFromTargetArgs().SetSessionID(target.SessionID(c.root.id)))
	}
	return why
}

// ChoseDownloads reports whether the client has told the browser what to do with the profile's downloads.
func (c *Client) ChoseDownloads() bool { return c.choseDownloads.Load() }

// Tabs returns the ids of the tabs that the client is attached to.
func (c *Client) Tabs() []string {
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	tabs := c.root.appendTabs(nil)
	slices.Sort(tabs)
	return slices.Compact(tabs)
}

func (s *session) appendTabs(tabs []string) []string {
	if s.isPage {
		tabs = append(tabs, s.targetID)
	}
	for child := range s.children {
		tabs = child.appendTabs(tabs)
	}
	return tabs
}
