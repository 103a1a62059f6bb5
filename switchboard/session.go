package switchboard

import (
	"path/filepath"
	"strings"

	"bp/devtools/page"
	"bp/switchboard/config"
	"bp/switchboard/refs"
	"bp/switchboard/sessions"
)

// SessionsDir is the folder in which a profile's keeper notes each session's tab. sessions.Records reads it.
func (b *Board) SessionsDir(p *config.Profile) string {
	return filepath.Join(b.StateDir(p), "sessions")
}

// CurrentTab returns the id of the session's current tab, which may have closed, or "".
func (b *Board) CurrentTab(browser *Browser, session string) string {
	return sessions.StoredTab(b.SessionsDir(browser.Profile), session)
}

// PageOptions is what package page must know to work in a browser's tabs.
func (b *Board) PageOptions(browser *Browser) page.Options {
	return page.Options{
		Refs: refs.In(b.Config.State).Reserve, Remote: browser.Profile.IsRemote(),
		NoDownloads: browser.Instance.IsShell, DownloadDir: browser.downloadDir, OwnClipboard: browser.IsHeadless(),
	}
}

// IsHeadless reports whether the browser is known to have no windows.
func (b *Browser) IsHeadless() bool {
	return b.Instance.Headless || strings.Contains(b.Info.UserAgent, "HeadlessChrome")
}
