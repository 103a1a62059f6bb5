package liveview

import (
	"context"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

const overviewInterval = time.Second

// overview is the page of all running profiles. It sends no pictures: a
// profile's card opens a viewer of its own while it is on screen.
type overview struct {
	server *Server
	look   func(context.Context) Overview

	mu        sync.Mutex
	refreshed time.Time
	running   []*browserView
	log       []LogEntry
}

type overviewState struct {
	Profiles []profileState `json:"profiles"`
	Log      []LogEntry     `json:"log"`
	Ended    Ending         `json:"ended"`
}

func (o *overview) serve(socket *socket) {
	go socket.write(o.due)
	go func() {
		for ticks := time.Tick(overviewInterval); ; {
			socket.wake()
			select {
			case <-ticks:
				o.refresh()
			case <-socket.gone:
				return
			}
		}
	}()
	for received, ok := socket.next(); ok; received, ok = socket.next() {
		if received.Type == "done" {
			o.server.end(PressedDone, "")
		}
	}
}

// refresh finds the profiles that run now. Several open pages share one look.
func (o *overview) refresh() {
	o.mu.Lock()
	recent := time.Since(o.refreshed) < overviewInterval/2
	if !recent {
		o.refreshed = time.Now()
	}
	o.mu.Unlock()
	if recent {
		return
	}
	ctx, cancel := context.WithTimeout(o.server.ctx, devtools.StepTimeout)
	defer cancel()
	var running []*browserView
	seen := o.look(ctx)
	for _, profile := range seen.Running {
		view := o.viewOf(profile)
		view.refreshSoon()
		running = append(running, view)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.running, o.log = running, seen.Log
}

func (o *overview) viewOf(profile Profile) *browserView {
	s := o.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.views[profile.Name] == nil {
		s.views[profile.Name] = newBrowserView(s, profile, "", nil)
		go s.views[profile.Name].run(nil)
	}
	return s.views[profile.Name]
}

func (o *overview) due() (state, frame []byte) {
	now := overviewState{Profiles: []profileState{}, Ended: o.server.Ending()}
	o.mu.Lock()
	running := o.running
	now.Log = append([]LogEntry{}, o.log...)
	o.mu.Unlock()
	for _, view := range running {
		view.mu.Lock()
		now.Profiles = append(now.Profiles, view.profileState())
		view.mu.Unlock()
	}
	state, _ = json.Marshal(map[string]overviewState{"state": now}) // plain data always encodes
	return state, nil
}
