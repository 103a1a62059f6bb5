package switchboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/internal/fault"
)

const (
	maxSessionName = 64
	// sessionLife is how long the record of a closed tab is kept, so that its session is told and not moved.
	sessionLife = 30 * 24 * time.Hour

	tabFile   = "tab-"   // a session's current tab, and after a space "borrowed" if a read picked it
	visitFile = "visit-" // the session that has used that tab since
	borrowed  = "borrowed"
)

func (b *Board) sessionsDir(browser *Browser) string {
	return filepath.Join(b.StateDir(browser.Profile), "sessions")
}

// sessionPath names one of a session's files. The empty name is the profile's default session.
func (b *Board) sessionPath(browser *Browser, kind, session string) string {
	return filepath.Join(b.sessionsDir(browser), kind+url.QueryEscape(session))
}

func checkSessionName(session string) error {
	if len(session) > maxSessionName {
		return fault.Usage.Errorf("a session's name must be at most %d bytes long", maxSessionName)
	}
	return nil
}

func describeSession(session string) string {
	if session == "" {
		return "the default session"
	}
	return fmt.Sprintf("session %q", session)
}

// CurrentTab returns the id of the session's current tab, which may have closed, or "".
func (b *Board) CurrentTab(browser *Browser, session string) string {
	id, _ := b.heldTab(browser, session)
	return id
}

func (b *Board) heldTab(browser *Browser, session string) (id string, isBorrowed bool) {
	text, _ := os.ReadFile(b.sessionPath(browser, tabFile, session))
	id, how, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	return id, how == borrowed
}

// SetCurrentTab makes a tab the one that the session's page commands work in.
// Another session that holds the tab is told at its next command.
func (b *Board) SetCurrentTab(_ context.Context, browser *Browser, session, id string) error {
	if err := checkSessionName(session); err != nil {
		return err
	}
	return errors.Join(b.visit(browser, session, id), b.holdTab(browser, session, id))
}

func (b *Board) holdTab(browser *Browser, session, record string) error {
	return atomicfile.WriteQuick(b.sessionPath(browser, tabFile, session), []byte(record))
}

// EndSession forgets a session's tab, so that others may pick it. The tab stays open.
func (b *Board) EndSession(browser *Browser, session string) error {
	_ = os.Remove(b.sessionPath(browser, visitFile, session))
	if err := os.Remove(b.sessionPath(browser, tabFile, session)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// otherHolders maps each tab to the other sessions that hold it.
func (b *Board) otherHolders(browser *Browser, session string) map[string][]string {
	holders := map[string][]string{}
	entries, _ := os.ReadDir(b.sessionsDir(browser))
	for _, entry := range entries {
		escaped, isTab := strings.CutPrefix(entry.Name(), tabFile)
		if name, err := url.QueryUnescape(escaped); isTab && err == nil && name != session {
			id := b.CurrentTab(browser, name)
			holders[id] = append(holders[id], name)
		}
	}
	return holders
}

// visit tells both sides that a session is using a tab that others hold.
func (b *Board) visit(browser *Browser, session, id string) (err error) {
	for _, holder := range b.otherHolders(browser, session)[id] {
		b.Noticef("That tab is the current tab of %s, which will be told.", describeSession(holder))
		err = cmp.Or(err, atomicfile.WriteQuick(b.sessionPath(browser, visitFile, holder), []byte(describeSession(session))))
	}
	return err
}

func (b *Board) noteVisit(browser *Browser, session string) {
	path := b.sessionPath(browser, visitFile, session)
	if visitor, err := os.ReadFile(path); err == nil {
		b.Noticef("Since this session's last command, %s has taken or used its tab; the page may have changed.", visitor)
		_ = os.Remove(path)
	}
}

// freeTabs returns the tabs that no other session holds, the front one first, and forgets long-dead sessions.
func (b *Board) freeTabs(ctx context.Context, browser *Browser, session string) ([]devtools.Target, error) {
	tabs, err := browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	holders := b.otherHolders(browser, session)
	free := slices.DeleteFunc(tabs, func(tab devtools.Target) bool {
		_, held := holders[tab.ID]
		delete(holders, tab.ID)
		return held
	})
	for _, sessions := range holders {
		for _, name := range sessions {
			if info, err := os.Stat(b.sessionPath(browser, tabFile, name)); err == nil && time.Since(info.ModTime()) > sessionLife {
				_ = b.EndSession(browser, name)
			}
		}
	}
	return free, nil
}
