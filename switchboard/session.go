package switchboard

import (
	"context"
	"path/filepath"
	"strings"

	"bp/devtools/page"
	"bp/launcher"
	"bp/switchboard/config"
	"bp/switchboard/control"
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
		Refs: b.ReserveRefs, Remote: browser.Profile.IsRemote(),
		NoDownloads: browser.Instance.IsShell, DownloadDir: browser.downloadDir, OwnClipboard: browser.IsHeadless(),
	}
}

// closeSessionTabs keeps a browser that is about to stop from restoring the sessions' tabs. A headless one restores none.
func (b *Board) closeSessionTabs(ctx context.Context, p *config.Profile, instance launcher.Instance) {
	keeper, running := b.KeeperDir(p).Running()
	if !running || instance.Headless || keepOf(p) != config.KeepAll {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	_ = b.Quiet().ask(ctx, keeper, p, control.CloseSessionTabsPath, nil, nil) // the stop matters more
}

// IsHeadless reports whether the browser is known to have no windows.
func (b *Browser) IsHeadless() bool {
	return b.Instance.Headless || strings.Contains(b.Info.UserAgent, "HeadlessChrome")
}
