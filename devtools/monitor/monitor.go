// Package monitor records what a tab does, and changes the conditions under
// which it runs: its console and requests, mocks, emulation and permissions.
//
// A Monitor lasts as long as someone holds the tab. All that it records is
// bounded, and all that it returns is masked unless the caller asks otherwise.
package monitor

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/devtools/intercept"
)

// Monitor follows one tab, with its cross-site frames and its workers. It is safe for concurrent use.
type Monitor struct {
	ctx    context.Context // ends with Close or the tab's connection
	cancel context.CancelFunc
	tab    *source
	marker string // starts the console lines by which uncaught.js reports

	// configuring makes changes to mocks and emulation take turns.
	configuring sync.Mutex
	// inspecting keeps one read from switching the Runtime domain off under another.
	inspecting sync.Mutex

	permissionRequests, passwordForms counter

	mu          sync.Mutex
	sources     map[*source]struct{}
	mainFrame   page.FrameID
	sawPageLoad bool // the current page has been recorded from its start
	console     consoleLog
	requests    requestLog
	problems    problemLog
	mocks       []*Mock
	emulation   Emulation
}

// source is a target whose events are recorded: the tab, a cross-site frame or a worker.
type source struct {
	*devtools.Conn
	kind   string
	events *devtools.Events

	// The Monitor's mutex guards these.
	mockRule                 *intercept.Interception
	lastReport, lastReporter string // from uncaught.js
}

// The kinds of target that a tab consists of.
const (
	kindTab           = "page"
	kindFrame         = "iframe"
	kindWorker        = "worker"
	kindServiceWorker = "service_worker"
)

func (s *source) hasDocuments() bool { return s.kind == kindTab || s.kind == kindFrame }

// Start begins to record the tab with that id. It does not wait for the page, which a dialog may
// block. The recording is complete once the page has answered any later call. Screenshots must be
// taken on this same connection, since the browser ends the emulation of any other.
func Start(tab *devtools.Conn, id string) *Monitor {
	m := &Monitor{
		marker: markerPrefix + rand.Text()[:8] + " ", mainFrame: page.FrameID(id), sources: map[*source]struct{}{},
		console: newConsoleLog(), requests: newRequestLog(),
		permissionRequests: counter{name: permissionRequests}, passwordForms: counter{name: passwordForms},
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tab = m.addSource(tab, kindTab)
	return m
}

// Done is closed once the tab's connection has ended, which ends the recording, the mocks and the emulation.
func (m *Monitor) Done() <-chan struct{} { return m.ctx.Done() }

// What the page's process keeps of bodies, for Detail.
const (
	bodyBufferBytes = 32 << 20
	maxBodyBytes    = 8 << 20
)

// addSource starts to record a target. The mutex is held.
func (m *Monitor) addSource(conn *devtools.Conn, kind string) *source {
	s := &source{Conn: conn, kind: kind, events: conn.Listen(recordedEvents...)}
	m.sources[s] = struct{}{}
	// The Runtime domain stays off, since a page can tell when it is on. See inspect.go.
	s.Send(m.ctx, "Network.enable", network.NewEnableArgs().
		SetMaxTotalBufferSize(bodyBufferBytes).SetMaxResourceBufferSize(maxBodyBytes).SetMaxPostDataSize(maxKeptBodyBytes))
	s.Send(m.ctx, "Console.enable", nil)
	s.Send(m.ctx, "Log.enable", nil)
	script := uncaughtScript + "(" + quoteJS(m.marker) + "," + quoteJS(kind) + ")"
	if s.hasDocuments() {
		s.Send(m.ctx, "Page.enable", nil)
		s.Send(m.ctx, "Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(script).SetRunImmediately(true))
	} else {
		s.Send(m.ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(script))
	}
	// New frames and workers wait until they are recorded, or their first requests would be missed.
	s.Send(m.ctx, "Target.setAutoAttach", target.NewSetAutoAttachArgs(true, true).SetFlatten(true))
	go m.follow(s)
	return s
}

func (m *Monitor) follow(s *source) {
	for {
		select {
		case <-s.events.Ready():
			m.mu.Lock()
			m.drain(s)
			m.mu.Unlock()
		case <-s.Done():
			m.removeSource(s)
			return
		}
	}
}

func (m *Monitor) removeSource(s *source) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.drain(s)
	s.events.Close()
	delete(m.sources, s)
	m.requests.abandon(func(r *request) bool { return r.source == s })
	if s == m.tab {
		m.cancel()
	}
}

// drain records the events that have come. It stops after a large number, so
// that a page that never stops cannot keep the mutex, which is held.
func (m *Monitor) drain(s *source) {
	for range 10_000 {
		event, ok := s.events.Poll()
		if !ok {
			return
		}
		m.record(s, event)
	}
}

// lockAndCatchUp takes the mutex, and records all that came before the last reply on any session.
func (m *Monitor) lockAndCatchUp() {
	m.mu.Lock()
	m.drain(m.tab)
	for s := range m.sources {
		m.drain(s)
	}
}

func (m *Monitor) allSources() []*source {
	m.lockAndCatchUp()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.sources))
}

// flush waits briefly until the page has sent the events of what it has just done.
// A page that is busy, loading or behind a dialog does not answer.
func (m *Monitor) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	briefly, cancelFrames := context.WithTimeout(ctx, 50*time.Millisecond) // an advertisement must not slow every action
	defer cancelFrames()
	replies := []*devtools.Pending{m.tab.Send(ctx, "Runtime.getIsolateId", nil)}
	for _, s := range m.allSources() {
		if s.kind == kindFrame {
			replies = append(replies, s.Send(briefly, "Runtime.getIsolateId", nil))
		}
	}
	for _, reply := range replies {
		_ = reply.Wait(nil)
	}
}

// PageURL returns the address of the tab's page, unmasked.
func (m *Monitor) PageURL(ctx context.Context) (string, error) {
	info, err := m.pageInfo(ctx)
	return cmp.Or(info.URL, devtools.BlankPage), err
}

// pageInfo asks the browser about the tab, which works whatever state the page is in.
func (m *Monitor) pageInfo(ctx context.Context) (target.Info, error) {
	var reply target.GetTargetInfoReply
	err := m.tab.Call(ctx, "Target.getTargetInfo", nil, &reply)
	return reply.TargetInfo, err
}
