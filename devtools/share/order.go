package share

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"bp/devtools"
)

// targetInfo is mafredri/cdp's target.Info, with the members that newer browsers have added.
type targetInfo struct {
	ID       string `json:"targetId"`
	ParentID string `json:"parentId"`
	Type     string `json:"type"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Embedder struct {
		IsActive bool `json:"tabActive"`
	} `json:"embedderData"`
}

// tabOrder knows when each target was last used: made, or brought to the front.
type tabOrder struct {
	events *devtools.Events

	mu     sync.Mutex
	clock  int
	usedAt map[string]int
	// inFront has the tabs that were the front one of their window at the last listing.
	inFront map[string]bool
}

func (o *tabOrder) follow(browser *devtools.Conn) {
	o.usedAt = map[string]int{}
	o.events = browser.Listen("Target.targetCreated", "Target.targetDestroyed")
	go func() {
		for {
			select {
			case <-o.events.Ready():
				o.mu.Lock()
				o.catchUp()
				o.mu.Unlock()
			case <-browser.Done():
				return
			}
		}
	}()
}

// catchUp takes in the events that have come. The mutex is held.
func (o *tabOrder) catchUp() {
	for event, ok := o.events.Poll(); ok; event, ok = o.events.Poll() {
		var params struct {
			Created   targetInfo `json:"targetInfo"`
			Destroyed string     `json:"targetId"`
		}
		_ = event.Decode(&params)
		delete(o.usedAt, params.Destroyed)
		if params.Created.ID != "" && params.Created.Type != "browser" {
			o.touch(params.Created.ID)
		}
	}
}

func (o *tabOrder) touch(id string) {
	o.clock++
	o.usedAt[id] = o.clock
}

func (o *tabOrder) use(id string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.catchUp()
	if o.usedAt[id] != 0 {
		o.touch(id)
	}
}

// targets lists what Chromium's /json/list does, the last used first.
func (b *Browser) targets(ctx context.Context) ([]targetInfo, error) {
	type filterEntry struct {
		Type    string `json:"type,omitempty"`
		Exclude bool   `json:"exclude,omitempty"`
	}
	var reply struct {
		Targets []targetInfo `json:"targetInfos"`
	}
	args := struct {
		Filter []filterEntry `json:"filter"`
	}{[]filterEntry{{Type: "browser", Exclude: true}, {}}}
	if err := b.own.Call(ctx, "Target.getTargets", args, &reply); err != nil {
		return nil, err
	}
	return b.order.sort(reply.Targets), nil
}

// sort also takes out the targets of type "tab", which tell which tab a person has clicked on.
func (o *tabOrder) sort(all []targetInfo) []targetInfo {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.catchUp()
	lastUsedFirst := func(a, b targetInfo) int { return cmp.Compare(o.usedAt[b.ID], o.usedAt[a.ID]) }
	targets := slices.DeleteFunc(slices.Clone(all), func(t targetInfo) bool { return t.Type == "tab" })
	slices.SortStableFunc(targets, lastUsedFirst)

	// A tab does not name its page, so the two are matched by what they show.
	raised := map[[2]string]bool{}
	inFront := map[string]bool{}
	for _, tab := range all {
		if tab.Type == "tab" {
			inFront[tab.ID] = tab.Embedder.IsActive
			if was, known := o.inFront[tab.ID]; known && !was && tab.Embedder.IsActive {
				raised[[2]string{tab.URL, tab.Title}] = true
			}
		}
	}
	o.inFront = inFront
	var clicked []string
	for _, page := range targets {
		if shown := [2]string{page.URL, page.Title}; page.Type == "page" && raised[shown] {
			clicked = append(clicked, page.ID)
			delete(raised, shown)
		}
	}
	for _, id := range slices.Backward(clicked) {
		o.touch(id)
	}
	slices.SortStableFunc(targets, lastUsedFirst)
	return targets
}
