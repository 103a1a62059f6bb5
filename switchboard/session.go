package switchboard

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"bp/devtools/atomicfile"
)

// sessionPath is the file that holds a session's current tab. The empty name is the profile's default session.
func (b *Board) sessionPath(browser *Browser, session string) string {
	return filepath.Join(b.StateDir(browser.Profile), "sessions", "tab-"+url.QueryEscape(session))
}

// CurrentTab returns the id of the session's current tab, which may have closed, or "".
func (b *Board) CurrentTab(browser *Browser, session string) string {
	id, _ := os.ReadFile(b.sessionPath(browser, session))
	return string(id)
}

// SetCurrentTab makes a tab the one that the session's page commands work in.
func (b *Board) SetCurrentTab(_ context.Context, browser *Browser, session, id string) error {
	return atomicfile.WriteQuick(b.sessionPath(browser, session), []byte(id))
}
