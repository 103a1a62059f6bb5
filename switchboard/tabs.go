package switchboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"bp/devtools"
	"bp/internal/secrets"
	"bp/switchboard/config"
)

// Tab is a tab as a session sees it.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Current marks the tab that the session's page commands work in.
	Current bool   `json:"current"`
	Profile string `json:"profile,omitempty"`
}

// Masked is the tab as it may be shown. A page with no title has its address for one.
func (t Tab) Masked() Tab {
	t.Title, t.URL = secrets.Text(t.Title), secrets.URL(t.URL)
	return t
}

// Tabs lists a browser's tabs, the last used first.
func (b *Board) Tabs(ctx context.Context, browser *Browser, session string) ([]Tab, error) {
	targets, err := browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	return b.markCurrent(browser, session, targets), nil
}

// TabsOf is Connect and then Tabs. A local port is asked for its tabs while it
// is being identified, and that answer is used only once it has been.
func (b *Board) TabsOf(ctx context.Context, p *config.Profile, session string) ([]Tab, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	early := make(chan []devtools.Target, 1)
	recorded, _ := b.Local(p).Recorded()
	if recorded.BrowserID != "" {
		go func() {
			targets, _ := devtools.Local(recorded.Port).Tabs(ctx)
			early <- targets
		}()
	}
	browser, err := b.Connect(ctx, p)
	if err != nil {
		return nil, err
	}
	// That launch held the port before the question and still does.
	if recorded.BrowserID != "" && browser.Instance.BrowserID == recorded.BrowserID {
		if targets := <-early; targets != nil {
			return b.markCurrent(browser, session, targets), nil
		}
	}
	return b.Tabs(ctx, browser, session)
}

func (b *Board) markCurrent(browser *Browser, session string, targets []devtools.Target) []Tab {
	current := b.CurrentTab(browser, session)
	tabs := make([]Tab, len(targets))
	for i, target := range targets {
		tabs[i] = Tab{ID: target.ID, Title: target.Title, URL: target.URL, Current: target.ID == current}
	}
	return tabs
}

// AllTabs lists the tabs of every running profile. One that fails to answer is a notice, not an error.
func (b *Board) AllTabs(ctx context.Context, session string) []Tab {
	statuses := b.List(ctx)
	tabs := make([][]Tab, len(statuses))
	var listings sync.WaitGroup
	for i, status := range statuses {
		listings.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, ListTimeout)
			defer cancel()
			err := status.Err
			if status.State == Running {
				tabs[i], err = b.Tabs(ctx, status.Browser, session)
			}
			if err != nil && (status.State == Running || status.State == Unreachable) {
				b.Noticef("The tabs of %q are left out: %v.", status.Name, err)
			}
			for j := range tabs[i] {
				tabs[i][j].Profile = status.Name
			}
		})
	}
	listings.Wait()
	return append([]Tab{}, slices.Concat(tabs...)...)
}

// OpenTab opens an address from devtools.NormalizeURL in front, and makes it the session's current tab.
// Callers with no session, such as the TUI, use the browser's own OpenTab and ActivateTab.
func (b *Board) OpenTab(ctx context.Context, browser *Browser, session, address string) (devtools.Target, error) {
	tab, err := browser.OpenTab(ctx, address)
	if err != nil {
		return tab, err
	}
	return tab, b.SetCurrentTab(ctx, browser, session, tab.ID)
}

// ActivateTab raises the tab with that id or prefix, and makes it the session's current tab.
func (b *Board) ActivateTab(ctx context.Context, browser *Browser, session, idPrefix string) (devtools.Target, error) {
	tabs, err := browser.Tabs(ctx)
	if err != nil {
		return devtools.Target{}, err
	}
	tab, err := devtools.FindTab(tabs, idPrefix)
	if err != nil {
		return tab, err
	}
	if err := b.SetCurrentTab(ctx, browser, session, tab.ID); err != nil {
		return tab, err
	}
	return tab, browser.ActivateTab(ctx, tab.ID)
}

// CloseTabs closes the tabs with those ids or prefixes, and returns once they
// are gone. If one of them names no tab, none is closed.
func (*Board) CloseTabs(ctx context.Context, browser *Browser, idPrefixes ...string) error {
	tabs, err := browser.Tabs(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, idPrefix := range idPrefixes {
		tab, findErr := devtools.FindTab(tabs, idPrefix)
		if err = errors.Join(err, findErr); !slices.Contains(ids, tab.ID) {
			ids = append(ids, tab.ID)
		}
	}
	if err != nil {
		return err
	}
	// A headed browser that someone else started would quit with its last tab.
	if len(ids) == len(tabs) && !browser.Instance.StartedByBP {
		if _, err := browser.OpenTab(ctx, devtools.BlankPage); err != nil {
			return fmt.Errorf("cannot open a blank tab to keep the browser running: %w", err)
		}
	}
	return browser.CloseTabs(ctx, ids...)
}
