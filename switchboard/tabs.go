package switchboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"bp/devtools"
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

// Tabs lists a browser's tabs, the last used first.
func (b *Board) Tabs(ctx context.Context, browser *Browser, session string) ([]Tab, error) {
	targets, err := browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	current := b.CurrentTab(browser, session)
	tabs := make([]Tab, len(targets))
	for i, target := range targets {
		tabs[i] = Tab{ID: target.ID, Title: target.Title, URL: target.URL, Current: target.ID == current}
	}
	return tabs, nil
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
