package switchboard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bp/devtools"
	"bp/internal/secrets"
)

// Tab is a tab as a session sees it.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Current marks the tab that the session's page commands work in.
	Current bool `json:"current"`
	// Owner is the session that holds the tab, if any.
	Owner   string `json:"owner"`
	Profile string `json:"profile,omitempty"`
}

// Masked is the tab as it may be shown. A page with no title has its address for one.
func (t Tab) Masked() Tab {
	t.Title, t.URL = secrets.Title(t.Title), secrets.URL(t.URL)
	return t
}

// CloseNamedTabs closes the tabs with those ids or prefixes, and returns once they
// are gone. If one of them names no tab, none is closed.
func (b *Browser) CloseNamedTabs(ctx context.Context, idPrefixes ...string) error {
	tabs, err := b.Tabs(ctx)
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
	if len(ids) == len(tabs) && !b.Instance.StartedByBP {
		if _, err := b.OpenBackgroundTab(ctx); err != nil {
			return fmt.Errorf("cannot open a blank tab to keep the browser running: %w", err)
		}
	}
	return b.CloseTabs(ctx, ids...)
}
