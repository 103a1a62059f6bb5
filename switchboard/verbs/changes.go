package verbs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

const (
	// maxChangeBytes is the most of a page that an action's report shows.
	maxChangeBytes = 4000
	// maxRepeatedBytes is how much more of a new page is read, in case it starts as the last one did.
	maxRepeatedBytes = 8000
	// maxComparedBytes is the largest page that is read again after each action.
	maxComparedBytes = 40_000
	// lookTimeout bounds a snapshot that the caller did not ask for.
	lookTimeout = 5 * time.Second
)

// sight is what a session knows of a page.
type sight struct {
	tab      string
	document int
	// text is the whole page as it last was. It is empty if the session has seen only a part.
	text string
	// tooLarge says that comparing this page would slow every action.
	tooLarge bool
}

// sessionSight holds a session's last sight. A session that has none has never read a page, and is shown none.
type sessionSight struct {
	mu   sync.Mutex
	last sight
	// shown is what the caller was last given of a page. A sight may hold more, which only bp has read.
	shown page.Snapshot
}

func (c *Call) lastShown() page.Snapshot {
	held := sessions.Value[sessionSight](&c.Session.Values)
	held.mu.Lock()
	defer held.mu.Unlock()
	return held.shown
}

func (c *Call) setShown(address, text string) {
	held := sessions.Value[sessionSight](&c.Session.Values)
	held.mu.Lock()
	defer held.mu.Unlock()
	held.shown = page.Snapshot{URL: address, Text: strings.Clone(text[:min(len(text), maxComparedBytes)])}
}

func (c *Call) lastSight() sight {
	held := sessions.Value[sessionSight](&c.Session.Values)
	held.mu.Lock()
	defer held.mu.Unlock()
	return held.last
}

func (c *Call) setSight(seen sight) {
	held := sessions.Value[sessionSight](&c.Session.Values)
	held.mu.Lock()
	defer held.mu.Unlock()
	held.last = seen
}

// sawPart notes that the session has read some of the page that the tab shows now.
func (c *Call) sawPart() {
	if last := c.lastSight(); last.tab != c.Tab.ID || last.document != c.Tab.Document() {
		c.setSight(sight{tab: c.Tab.ID, document: c.Tab.Document()})
	}
}

// sawWhole keeps a snapshot of the whole page, for the next action to be compared with.
func (c *Call) sawWhole(snapshot page.Snapshot) {
	seen := sight{tab: c.Tab.ID, document: c.Tab.Document(), tooLarge: snapshot.Next != 0 || len(snapshot.Text) > 2*maxComparedBytes}
	if !seen.tooLarge {
		seen.text = snapshot.Text
	}
	c.setSight(seen)
}

func (c *Call) wantsChanges(flag QuietFlag) bool {
	return !flag.Quiet && (c.Policy != nil || c.lastSight().tab != "")
}

// endsBatch reports whether earlier steps have left it to this one to report their changes.
func (c *Call) endsBatch() bool {
	return slices.ContainsFunc(c.request.Steps, func(step Step) bool { return step.ChangesLater })
}

func (c *Call) look(ctx context.Context, view page.View) (page.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return c.Tab.Snapshot(ctx, view)
}

// lookBefore reads the page ahead of an action, if the session has seen too little of it for a comparison.
func (c *Call) lookBefore(ctx context.Context, flag QuietFlag) {
	last := c.lastSight()
	if !c.wantsChanges(flag) || last.tab == c.Tab.ID && (last.text != "" || last.tooLarge || c.hasNewDocument(last)) {
		return
	}
	if snapshot, err := c.look(ctx, page.View{MaxBytes: maxComparedBytes}); err == nil { // the action says what is wrong
		c.sawWhole(snapshot)
	}
}

func (c *Call) hasNewDocument(last sight) bool {
	return last.tab == c.Tab.ID && last.document != c.Tab.Document()
}

// showChanges shows the start of a new page, or how the page differs from what the session last saw.
// After a failure it shows only what there is to tell, since the error comes first.
func (c *Call) showChanges(ctx context.Context, outcome page.Outcome, failure error, flag QuietFlag) {
	if !c.wantsChanges(flag) || c.step.ChangesLater && failure == nil || ctx.Err() != nil || !c.Tab.Connected() {
		return
	}
	last := c.lastSight()
	canCompare := last.tab == c.Tab.ID && last.text != ""
	isNew := c.hasNewDocument(last) || outcome.Navigation != nil && (outcome.Navigation.Status != 0 || !canCompare)
	if !isNew && !canCompare {
		return
	}
	view := page.View{MaxBytes: maxComparedBytes}
	if isNew {
		view.MaxBytes = maxChangeBytes + min(len(c.lastShown().Text), maxRepeatedBytes)
	}
	now, err := c.look(ctx, view)
	var changes fault.Message
	switch {
	case err != nil && failure != nil, failure != nil && !isNew && now.Text == last.text:
		return
	case errors.Is(err, page.ErrDialog):
		c.Report(fault.Message{Text: err.Error(), Advice: fault.AdviceOf(err)})
		return
	case err != nil: // the action stands, whatever became of the page
		c.Report(fault.Message{Text: "the page could not be read just after that"}.Advise("%s shows it, or says why not", fault.Run("snapshot")))
		return
	case isNew || c.hasNewDocument(last):
		changes = c.describeNewPage(outcome, now)
	case now.Next != 0:
		changes = seeSnapshot("the page has grown")
		c.sawWhole(now)
	default:
		changes = describeChanges(ignoreFocusMove(last.text, now.Text, outcome.Did))
		c.sawWhole(now)
	}
	c.result.Changes = &changes
}

func (c *Call) describeNewPage(outcome page.Outcome, now page.Snapshot) fault.Message {
	if outcome.Navigation == nil { // a script or an earlier command took the tab there
		c.Reportf("%s", page.Outcome{Navigation: &page.Navigation{Title: now.Title, URL: now.URL}})
	}
	// The report has named the page, as a snapshot's first line does.
	_, content, _ := strings.Cut(now.Text, "\n")
	if now.Next != 0 {
		content = withoutLastLine(content)
	}
	lines := strings.Split(content, "\n")
	var before string
	if last := c.lastShown(); last.URL != now.URL { // a page that was loaded again is wanted for its refs
		before = last.Text
	}
	text, covered, hasFolded := foldRepeats(lines, before, maxChangeBytes)
	c.setShown(now.URL, strings.Join(lines[:covered], "\n"))
	if now.Next != 0 || covered < len(lines) {
		c.setSight(sight{tab: c.Tab.ID, document: c.Tab.Document()})
		return fault.Message{Text: text + "\ncut here"}.Advise("%s shows the rest", fault.Run("snapshot"))
	}
	c.sawWhole(now)
	switch {
	case content == "":
		return fault.Message{Text: "it is empty so far"}.Advise("if it builds itself after loading, use %s", fault.Run("wait"))
	case hasFolded:
		return fault.Message{Text: text + "\nthe lines left out have new refs"}.Advise("use their role and name, or %s", fault.Run("snapshot"))
	}
	return fault.Message{Text: text}
}
