package switchboard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/atomicfile"
	"bp/internal/plaintext"
	"bp/switchboard/config"
)

// Use is what a command will do with a tab. It decides what happens when the session has none.
type Use int

// The uses of a tab.
const (
	Reading Use = iota // picks the front tab that no other session holds
	Acting             // refuses
	Opening            // makes a new tab
)

// Session is one caller's way into the pages of any profile. It keeps its
// connections until Close, so a process that lives long also sees the dialogs
// that open between its calls. It is safe for concurrent use.
type Session struct {
	Name string // "" is each profile's default session
	// Allow vets URLs, as in page.Options. A read picks no tab that it refuses.
	Allow func(url string) error

	mu   sync.Mutex
	kept map[keptTab]*page.Tab
}

type keptTab struct{ profile, id string }

// Page returns the tab to work in: the one with that id or prefix, else the
// session's current one. The Session closes it.
func (s *Session) Page(ctx context.Context, board *Board, browser *Browser, idPrefix string, use Use) (*page.Tab, error) {
	if err := checkSessionName(s.Name); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if idPrefix != "" {
		return s.namedPage(ctx, board, browser, idPrefix, use)
	}
	board.noteVisit(browser, s.Name)
	id, isBorrowed := board.heldTab(browser, s.Name)
	if id != "" && (use != Opening || !isBorrowed && !browser.Launched) {
		tab, err := s.attach(ctx, board, browser, id)
		if !errors.Is(err, devtools.ErrNoTarget) {
			return tab, err
		}
		if use != Opening {
			return nil, s.withTabs(ctx, browser, fmt.Errorf("%w: the current tab of %s is gone", page.ErrClosed, describeSession(s.Name)))
		}
	}
	if use == Acting {
		return nil, s.withTabs(ctx, browser, fmt.Errorf("%s has no current tab", describeSession(s.Name)))
	}
	id, err := s.takeTab(ctx, board, browser, id, use)
	if err != nil {
		return nil, err
	}
	return s.attach(ctx, board, browser, id)
}

// Resume is Connect and Page in one step, for the usual case of a local browser
// in which the session has its tab. It returns nil in every other case.
//
// It saves the request that identifies the browser. A tab's id is random, so
// only the browser that was verified when the session took the tab has it.
func (s *Session) Resume(ctx context.Context, board *Board, p *config.Profile, use Use) *page.Tab {
	if p.Err != nil || p.IsRemote() || NeedsHold(p) {
		return nil
	}
	status, ok := board.Local(p).Presume(ctx)
	if !ok {
		return nil
	}
	found := localFinding(p, status)
	id, isBorrowed := board.heldTab(found.browser, s.Name)
	if id == "" || isBorrowed && use == Opening {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // Connect says better what is wrong
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	tab, err := s.attach(ctx, board, found.browser, id)
	if err != nil {
		return nil
	}
	board.NoteChanges(p, found.changed)
	board.noteVisit(found.browser, s.Name)
	return tab
}

// Close ends the session's connections. Its tabs stay open, and its current tabs stay its own.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tab := range s.kept {
		tab.Close()
	}
	clear(s.kept)
}

func (s *Session) namedPage(ctx context.Context, board *Board, browser *Browser, idPrefix string, use Use) (*page.Tab, error) {
	tabs, err := browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := devtools.FindTab(tabs, idPrefix)
	if err == nil && use != Reading {
		err = board.visit(browser, s.Name, tab.ID)
	}
	if err != nil {
		return nil, err
	}
	return s.attach(ctx, board, browser, tab.ID)
}

func (s *Session) attach(ctx context.Context, board *Board, browser *Browser, id string) (*page.Tab, error) {
	maps.DeleteFunc(s.kept, func(_ keptTab, tab *page.Tab) bool { return !tab.Connected() })
	key := keptTab{board.StateDir(browser.Profile), id}
	if tab := s.kept[key]; tab != nil {
		return tab, nil
	}
	tab, err := page.Attach(ctx, browser.Endpoint, id, page.Options{
		Refs: board.ReserveRefs, Allow: s.Allow, Remote: browser.Profile.IsRemote(),
		NoDownloads: browser.Instance.IsShell, DownloadDir: browser.downloadDir,
	})
	if err != nil {
		return nil, err
	}
	if s.kept == nil {
		s.kept = map[keptTab]*page.Tab{}
	}
	s.kept[key] = tab
	return tab, nil
}

// takeTab gives the session a current tab in place of old, under a lock, so that no two sessions take the same one.
func (s *Session) takeTab(ctx context.Context, board *Board, browser *Browser, old string, use Use) (string, error) {
	unlock, err := atomicfile.Lock(ctx, board.sessionsDir(browser))
	if err != nil {
		return "", err
	}
	defer unlock()
	if id, isBorrowed := board.heldTab(browser, s.Name); id != old && (use != Opening || !isBorrowed) {
		return id, nil // another command of this session was quicker
	}
	free, err := board.freeTabs(ctx, browser, s.Name)
	if err != nil {
		return "", err
	}
	if use == Opening {
		return s.newTab(ctx, board, browser, free)
	}
	for _, tab := range free {
		if s.allows(tab) {
			board.Noticef("With no current tab, using the front one: %s. `bp open` will leave it alone.", describeTab(tab))
			return tab.ID, board.holdTab(browser, s.Name, tab.ID+" "+borrowed)
		}
	}
	return "", s.withTabs(ctx, browser, fmt.Errorf("%s has no current tab, and no tab is free", describeSession(s.Name)))
}

func (s *Session) newTab(ctx context.Context, board *Board, browser *Browser, free []devtools.Target) (id string, err error) {
	if browser.Launched && len(free) == 1 && isEmptyTab(free[0]) {
		id = free[0].ID // it came with the browser that this very command started
	} else if id, err = browser.OpenBackgroundTab(ctx); err != nil {
		return "", err
	}
	return id, board.holdTab(browser, s.Name, id)
}

func isEmptyTab(tab devtools.Target) bool {
	return tab.URL == "" || tab.URL == devtools.BlankPage || strings.HasSuffix(tab.URL, "://newtab/")
}

func (s *Session) allows(tab devtools.Target) bool {
	return s.Allow == nil || tab.URL == devtools.BlankPage || s.Allow(tab.URL) == nil
}

func describeTab(tab devtools.Target) string {
	return plaintext.Line(fmt.Sprintf("%.8s %.100q %.200s", tab.ID, page.ShowURL(tab.Title), page.ShowURL(tab.URL)))
}

// withTabs adds the remedy, and the tabs to choose from, to the lack of a current tab.
func (s *Session) withTabs(ctx context.Context, browser *Browser, lack error) error {
	const most = 10
	tabs, _ := browser.Tabs(ctx)
	var listing strings.Builder
	for _, tab := range tabs[:min(most, len(tabs))] {
		if s.allows(tab) {
			listing.WriteString("\n  " + describeTab(tab))
		}
	}
	if len(tabs) > most {
		fmt.Fprintf(&listing, "\n  and %d more, which `bp tabs` lists", len(tabs)-most)
	}
	return fmt.Errorf("%w; `bp open URL` makes one, and `bp activate-tab TAB` or --tab picks one%s", lack, &listing)
}
