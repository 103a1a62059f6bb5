// Package page reads and drives the page in a tab: snapshots, refs and
// actions. It knows endpoints, and nothing of profiles.
//
// What must last between commands, such as which element a ref names, lives in
// an isolated world of the page. So a Tab works the same whether it was
// attached for one call or has been kept for hours.
package page

import (
	"context"
	"errors"
	"sync"
	"time"

	"bp/devtools"
)

const (
	// DefaultTimeout bounds a call whose context has no deadline.
	DefaultTimeout = 30 * time.Second
	// DefaultPatience is how long an action waits for its target to become usable.
	DefaultPatience = 3 * time.Second
)

// Errors that callers tell apart, each in the chain of a fuller message.
var (
	ErrClosed   = errors.New("the tab was closed")
	ErrCrashed  = errors.New("the tab has crashed")
	ErrDialog   = errors.New("a dialog blocks the tab")
	ErrStaleRef = errors.New("stale ref")
)

// Options is what a Tab needs from its caller. Only snapshots need Refs.
type Options struct {
	// Refs reserves count consecutive ref numbers, which it must never hand out again.
	Refs func(ctx context.Context, count int) (first int, err error)
	// Allow vets the URL of each document before it is opened, read or acted
	// on. A frame that it refuses is marked in a snapshot. Nil allows all.
	Allow func(url string) error
	// Session names the caller. A ref outlives a change of its name only for the session whose action made it.
	Session string
	// Remote says that the browser does not share this machine's files.
	Remote bool
	// NoDownloads says that the browser drops every download, as the headless shell does.
	NoDownloads bool
	// DownloadDir returns the folder in which the browser puts a person's downloads.
	DownloadDir func() string
	// OwnsDownloads reports whether no other client has set where the browser saves. Only then
	// may bp set that for a moment, since the browser forgets the setting that it replaces. Nil means no.
	OwnsDownloads func() bool
	// OwnClipboard says that no person shares the browser's clipboard, as when it is headless.
	OwnClipboard bool
	// Patience replaces DefaultPatience.
	Patience time.Duration
}

// Tab is a connection to one tab. Its methods may be called from several
// goroutines, and take turns.
type Tab struct {
	ID      string
	browser *devtools.Endpoint
	options Options
	link    *link
	turn    chan struct{}
	// isExtra marks a second connection to the tab, which ends with its one call.
	isExtra bool
	// lastWorld is the id that bp's world last had in the main frame. It belongs to the call whose turn it is.
	lastWorld int
	// filledIn lists the documents that were given values, each by the slots that lead to it. It belongs to that call too.
	filledIn [][]int
	watching sync.Once

	mu         sync.Mutex
	mainFrame  string
	documents  int      // how many the main frame has had since the Tab was attached
	actedWorld int      // where the last target was found
	world      int      // bp's in the main frame, while that is known to have the script
	worldEpoch int      // counts the times that it was forgotten
	takenBack  []string // reports that no caller has had yet
	crashed    bool
	dialog     *Dialog // open, and unanswered
	arriving   string  // the URL of a navigation that has had no response yet
	current    *run
}

// link is a connection to the tab, or to a frame in another process.
type link struct {
	*devtools.Conn
	events *devtools.Events

	document    sync.Mutex
	documentRun *run // the last to ask for the DOM's root
}

// Attach connects to a tab, and sends it nothing yet. The error has
// devtools.ErrNoTarget in its chain if there is no such tab.
func Attach(ctx context.Context, browser *devtools.Endpoint, id string, options Options) (*Tab, error) {
	if options.Patience == 0 {
		options.Patience = DefaultPatience
	}
	tab := &Tab{ID: id, mainFrame: id, browser: browser, options: options, turn: make(chan struct{}, 1)}
	var err error
	if tab.link, err = tab.dial(ctx, id); err != nil {
		return nil, err
	}
	return tab, nil
}

// Close ends the connection and leaves the tab open.
func (t *Tab) Close() { t.link.Close() }

// Connected reports whether the connection still stands. It ends with the tab or the browser.
func (t *Tab) Connected() bool { return !t.link.ended() }

func (t *Tab) dial(ctx context.Context, id string) (*link, error) {
	conn, err := t.browser.DialTarget(ctx, id)
	if err != nil {
		return nil, err
	}
	l := &link{Conn: conn, events: conn.Listen(watchedEvents...)}
	go t.watch(l)
	return l, nil
}

func (l *link) ended() bool {
	select {
	case <-l.Done():
		return true
	default:
		return false
	}
}

// params is the arguments of a CDP call.
type params map[string]any
