package liveview

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/internal/fault"
)

// Why a view is over, as its page is told.
const (
	endedByPerson  = "done"
	endedByBP      = "closed"
	endedByBrowser = "lost"
)

// farewellTimeout is how long a page gets to learn that the view is over.
const farewellTimeout = time.Second

// stage is what every open page of one view shares: the first tab, the pop-ups
// that came from it, and the newest picture. It stays attached while no page
// is open, since only a client that saw a dialog open can answer it.
type stage struct {
	browser *devtools.Endpoint
	label   string
	ctx     context.Context
	cancel  context.CancelFunc
	over    chan struct{}

	mu      sync.Mutex
	tabs    []*tab
	shown   *tab // nil once every tab has closed
	filmed  *tab // the tab whose screencast runs
	frame   []byte
	viewers map[*viewer]struct{}
	prompts int // numbers them, so that a late answer reaches no later prompt
	ended   string
}

func openStage(ctx context.Context, browser *devtools.Endpoint, opts Options) (*stage, error) {
	conn, err := browser.DialBrowser(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{browser: browser, label: opts.Label, over: make(chan struct{}), viewers: map[*viewer]struct{}{}}
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(s.ctx, conn.Close)
	events := conn.Listen("Target.targetCreated", "Target.targetInfoChanged")
	if err = s.attach(ctx, &tab{ID: opts.Tab}, opts.URL); err == nil {
		err = conn.Call(ctx, "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true), nil)
	}
	if err != nil {
		s.cancel()
		return nil, err
	}
	go s.followTargets(events)
	return s, nil
}

// followTargets keeps the addresses current and turns to each new pop-up.
func (s *stage) followTargets(events *devtools.Events) {
	for {
		event, err := events.Next(s.ctx)
		if err != nil {
			s.end(endedByBrowser)
			return
		}
		var changed struct {
			TargetInfo struct{ TargetID, OpenerID, Type, URL string }
		}
		if event.Decode(&changed) != nil {
			continue
		}
		info, isPopup := changed.TargetInfo, false
		s.change(func() {
			if known := s.find(info.TargetID); known != nil {
				known.URL = info.URL
			} else {
				isPopup = event.Method == "Target.targetCreated" && info.Type == "page" && s.find(info.OpenerID) != nil
			}
		})
		if isPopup {
			_ = s.attach(s.ctx, &tab{ID: info.TargetID, URL: info.URL, isPopup: true}, "") // it may have closed itself already
		}
	}
}

// attach adds a tab and shows it. With an address, the tab then goes there.
func (s *stage) attach(ctx context.Context, added *tab, address string) (err error) {
	if added.conn, err = s.browser.DialTarget(ctx, added.ID); err != nil {
		return err
	}
	added.stage = s
	events, ready := added.prepare()
	s.change(func() {
		s.tabs = append(s.tabs, added)
		s.shown = added
	})
	go func() {
		added.follow(added.conn, events)
		s.change(func() { s.remove(added) })
	}()
	if address != "" {
		<-ready
		added.send("Page.navigate", page.NewNavigateArgs(address))
	}
	return nil
}

func (s *stage) remove(closed *tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool { return t == closed })
	if s.shown != closed {
		return
	}
	s.shown = nil
	if len(s.tabs) > 0 {
		s.shown = s.tabs[len(s.tabs)-1]
	}
}

func (s *stage) find(id string) *tab {
	if i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.ID == id }); i >= 0 {
		return s.tabs[i]
	}
	return nil
}

// change runs edit under the lock, then brings the screencast and the pages up to date.
func (s *stage) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	wanted := s.shown
	if len(s.viewers) == 0 {
		wanted = nil
	}
	if wanted != s.filmed {
		if s.filmed != nil {
			s.filmed.stopFilming()
		}
		if s.filmed, s.frame = wanted, nil; wanted != nil {
			wanted.startFilming()
		}
	}
	for viewer := range s.viewers {
		viewer.wake()
	}
}

func (s *stage) end(why string) {
	s.change(func() {
		if s.ended == "" {
			s.ended = why
			close(s.over)
		}
	})
}

func (s *stage) err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended == endedByBrowser {
		return fault.NoBrowser.Errorf("the browser closed while the live view was open; `bp status` shows its state")
	}
	return nil
}

func (s *stage) close() {
	defer s.cancel()
	s.end(endedByBP)
	s.mu.Lock()
	viewers := slices.Collect(maps.Keys(s.viewers))
	var unanswered []*prompt
	for _, tab := range s.tabs {
		unanswered = append(unanswered, tab.prompts...)
	}
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(s.ctx, farewellTimeout)
	defer cancel()
	for _, prompt := range slices.Backward(unanswered) {
		prompt.settle(ctx, answer{}) // nobody else could, and it would block its tab
	}
	for _, viewer := range viewers {
		select {
		case <-viewer.gone:
		case <-ctx.Done():
		}
	}
}
