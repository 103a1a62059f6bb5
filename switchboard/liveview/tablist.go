package liveview

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/internal/secrets"
)

// answerTimeout is how long a browser or a tab may say nothing before the person is told.
const answerTimeout = 3 * time.Second

// listedTab is a tab in the page's list. The view attaches to none that it only lists.
type listedTab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Owner string `json:"owner"`
	Popup bool   `json:"popup"`
}

// refresh reads the tabs and the sessions, attaches to the tab that is to be shown, and leaves the others.
func (b *browserView) refresh() {
	ctx, cancel := context.WithTimeout(b.ctx, answerTimeout)
	defer cancel()
	b.mu.Lock()
	browser := b.browser
	b.mu.Unlock()

	var sessions Sessions
	if b.profile.Sessions != nil {
		sessions = b.profile.Sessions() // first, so that the list has the tab that it names
	}
	targets, err := browser.Tabs(ctx)
	if err != nil {
		b.update(func() { b.silent = true })
		return
	}
	var missing []string
	b.update(func() {
		b.silent = false
		b.list(targets, sessions)
		missing = b.reconcileAttached()
	})
	for _, id := range missing {
		_ = b.attach(ctx, browser, id, "") // it may have closed already
	}
	b.endWithTaskTab(ctx, browser, targets)
}

// list keeps known tabs in their places, where the browser puts the last used first.
func (b *browserView) list(targets []devtools.Target, sessions Sessions) {
	places := map[string]int{}
	for i, known := range b.listed {
		places[known.ID] = i - len(b.listed)
	}
	b.listed = nil
	for _, t := range slices.Backward(targets) {
		// An agent may hold a task's link, so that leads to no other tab.
		if b.task == nil || t.ID == b.task.Tab || b.popups[t.ID] {
			b.listed = append(b.listed, listedTab{
				ID: t.ID, Title: secrets.Title(t.Title), URL: secrets.URL(t.URL), Owner: sessions.Owners[t.ID], Popup: b.popups[t.ID],
			})
		}
	}
	slices.SortStableFunc(b.listed, func(x, y listedTab) int { return cmp.Compare(places[x.ID], places[y.ID]) })

	switch first := slices.IndexFunc(sessions.Followed, b.isListed); {
	case first >= 0:
		b.followed = sessions.Followed[first]
	case b.isListed(b.followed):
	case b.task == nil && len(targets) > 0:
		b.followed = targets[0].ID
	case len(b.listed) > 0:
		b.followed = b.listed[0].ID
	default:
		b.followed = ""
	}
}

func (b *browserView) isListed(id string) bool {
	return slices.ContainsFunc(b.listed, func(t listedTab) bool { return t.ID == id })
}

func (b *browserView) wantedTab() string {
	for _, id := range slices.Backward(b.picks) {
		if b.isListed(id) {
			return id
		}
	}
	return b.followed
}

// pick shows a tab until it closes or the person chooses another.
func (b *browserView) pick(id string) {
	b.picks = append(slices.DeleteFunc(b.picks, func(picked string) bool { return picked == id }), id)
	b.refreshSoon()
}

// reconcileAttached detaches from the tabs that need no connection, and returns those that lack one.
func (b *browserView) reconcileAttached() (missing []string) {
	wanted := b.wantedTab()
	for _, listed := range b.listed {
		attached := b.attached[listed.ID]
		// A task's tabs stay attached while no page is open, since only a client that saw a dialog open can answer it.
		needed := b.task != nil || listed.ID == wanted && len(b.viewers) > 0
		switch {
		case needed && attached == nil:
			missing = append(missing, listed.ID)
		case !needed && attached != nil && attached.isIdle():
			delete(b.attached, listed.ID)
			attached.conn.Close()
		}
	}
	return missing
}

// notePopups takes in the waiting events of tabs that opened or closed. With show, it turns to the person's pop-ups.
func (b *browserView) notePopups(events *devtools.Events, show bool) {
	b.update(func() {
		for event, ok := events.Poll(); ok; event, ok = events.Poll() {
			var created target.CreatedReply
			var destroyed target.DestroyedReply
			switch {
			case event.Method == "Target.targetDestroyed" && event.Decode(&destroyed) == nil:
				delete(b.popups, string(destroyed.TargetID))
				b.picks = slices.DeleteFunc(b.picks, func(id string) bool { return id == string(destroyed.TargetID) })
			case event.Method == "Target.targetCreated" && event.Decode(&created) == nil:
				b.notePopup(created.TargetInfo, show)
			}
		}
	})
}

func (b *browserView) notePopup(info target.Info, show bool) {
	if info.Type != "page" || info.OpenerID == nil {
		return
	}
	opener := b.attached[string(*info.OpenerID)]
	if opener == nil || b.task == nil && !opener.personActedWithin(activationLife) {
		return
	}
	b.popups[string(info.TargetID)] = true
	b.addDownloadSource(string(info.TargetID))
	if show {
		b.pick(string(info.TargetID))
	}
}
