package liveview

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/devtools/page"
)

const (
	refreshInterval   = 400 * time.Millisecond
	refreshPause      = 25 * time.Millisecond // between refreshes, however fast a page changes its address
	reconnectInterval = 500 * time.Millisecond
	// restartTimeout is how long a sign-in waits for its browser to come back.
	restartTimeout = 20 * time.Second
)

// browserView is what all open pages share of one profile: its tabs, the one
// that is shown, and the newest picture.
type browserView struct {
	server  *Server
	profile Profile
	task    *Task // nil while the person only watches
	ctx     context.Context
	stale   chan struct{} // asks for a refresh
	used    atomic.Bool

	mu              sync.Mutex
	browser         *Browser // nil while it is stopped
	silent          bool     // the browser runs, but does not answer
	listed          []listedTab
	followed        string
	picks           []string        // tabs that the person chose or opened; the last one is shown
	popups          map[string]bool // tabs that came from the task's tab, or from the person's clicks
	attached        map[string]*tab
	shown           *tab // nil if there is none
	cast            screencast
	viewers         map[*viewer]struct{}
	fitTo           *viewer // whose screen the shown tab is laid out for
	promptID        int     // numbers prompts, so that a late answer reaches no later one
	downloads       []download
	downloadSources []string
	checking        bool // Done was pressed, and the task's check runs
	released        bool
}

// browserLink has the connections that tell of new tabs and downloads, and of the browser's end.
type browserLink struct {
	conn      *devtools.Conn
	events    *devtools.Events
	downloads *page.DownloadList
}

func (l *browserLink) close() {
	l.conn.Close()
	if l.downloads != nil {
		l.downloads.Close()
	}
}

func newBrowserView(server *Server, profile Profile, firstTab string, task *Task) *browserView {
	b := &browserView{
		server: server, profile: profile, task: task, ctx: server.ctx, stale: make(chan struct{}, 1),
		popups: map[string]bool{}, attached: map[string]*tab{}, viewers: map[*viewer]struct{}{},
	}
	if firstTab != "" {
		b.picks = []string{firstTab}
	}
	return b
}

// update runs edit under the lock, then brings the shown tab and the pages up to date.
func (b *browserView) update(edit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit()
	b.shown = b.attached[b.wantedTab()]
	b.applyFit()
	b.applyScreencast()
	for viewer := range b.viewers {
		viewer.wake()
	}
}

func (b *browserView) refreshSoon() {
	select {
	case b.stale <- struct{}{}:
	default:
	}
}

func (b *browserView) connect(ctx context.Context) (*browserLink, error) {
	browser, err := b.profile.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return nil, err
	}
	link := &browserLink{conn: conn, events: conn.Listen("Target.targetCreated", "Target.targetInfoChanged", "Target.targetDestroyed")}
	err = conn.Call(ctx, "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true), nil)
	if err == nil {
		link.downloads, err = page.ListDownloads(browser.Endpoint, b.refreshSoon)
	}
	if err == nil && b.task != nil {
		err = b.openTask(ctx, browser)
	}
	if err != nil {
		link.close()
		return nil, err
	}
	b.notePopups(link.events, false)
	b.update(func() { b.browser = browser })
	b.refresh()
	return link, nil
}

// run keeps the view current, through restarts of the browser, until the view is closed.
func (b *browserView) run(link *browserLink) {
	for {
		if link != nil {
			b.track(link)
			if b.browser.NoReconnect { // only this goroutine writes b.browser
				break
			}
			b.update(func() { b.browser, b.listed, b.downloads, b.silent = nil, nil, nil, false })
		}
		if link = b.reconnect(); link == nil {
			break
		}
	}
	b.server.end(BrowserLost, "")
}

func (b *browserView) track(link *browserLink) {
	defer link.close()
	ticks := time.Tick(refreshInterval)
	for {
		select {
		case <-b.ctx.Done():
			return
		case <-link.conn.Done():
			return
		case <-link.events.Ready():
			b.notePopups(link.events, true)
		case <-b.stale:
		case <-ticks:
			if !b.isOpen() {
				continue
			}
		}
		b.refresh()
		b.update(func() { b.listDownloads(link.downloads.All()) })
		time.Sleep(refreshPause)
	}
}

func (b *browserView) isOpen() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.viewers) > 0
}

// reconnect returns nil once there is no point in waiting for the browser.
func (b *browserView) reconnect() *browserLink {
	waiting := b.ctx
	if b.task != nil {
		if b.task.URL == "" {
			return nil
		}
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(waiting, restartTimeout)
		defer cancel()
	}
	for waiting.Err() == nil {
		attempt, cancel := context.WithTimeout(waiting, devtools.StepTimeout)
		link, err := b.connect(attempt)
		cancel()
		if err == nil {
			return link
		}
		b.awaitRetry(waiting)
	}
	return nil
}

// awaitRetry pauses. While nobody looks at the profile, it waits until someone does.
func (b *browserView) awaitRetry(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(reconnectInterval):
	}
	if b.task == nil && !b.isOpen() {
		select {
		case <-ctx.Done():
		case <-b.stale:
		}
	}
}

// release undoes what the view did to the tabs.
func (b *browserView) release(ctx context.Context) {
	var tabs []*tab
	b.update(func() {
		b.released = true
		tabs = slices.Collect(maps.Values(b.attached))
	})
	for _, tab := range tabs {
		tab.cancelPrompts(ctx)
		tab.awaitOwnLayout(ctx)
	}
}
