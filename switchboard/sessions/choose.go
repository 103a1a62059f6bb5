package sessions

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"bp/devtools"
	"bp/devtools/page"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// Use is what a command will do with a tab. It decides what happens when the session has none.
type Use int

// The uses of a tab.
const (
	NoTab       Use = iota // the command works in no tab
	Reading                // picks the front tab that no other session holds
	Acting                 // refuses
	Opening                // makes a new tab
	Configuring            // makes a new tab, but unlike Opening it stays in one that a read has picked
)

type heldTab struct {
	id       string
	borrowed bool // a read picked it, so it may be a person's
}

// Choice says which tab a command wants.
type Choice struct {
	Use Use
	// ID is the id, or a prefix of it, of a tab to use in place of the current one.
	ID string
	// Launched says that the command has just started the browser, whose empty tab it may then take.
	Launched bool
	// Allow vets addresses. No tab that it refuses is picked or listed. It may be nil.
	Allow func(url string) error
	// Notify receives remarks for the caller.
	Notify func(fault.Message)
}

func (c Choice) notifyf(format string, args ...any) {
	c.Notify(fault.Message{Text: fmt.Sprintf(format, args...)})
}

func (c Choice) allows(tab devtools.Target) bool {
	return c.Allow == nil || tab.URL == devtools.BlankPage || c.Allow(tab.URL) == nil
}

// Tab returns the tab for a command to work in. The caller must release it.
func (s *Session) Tab(ctx context.Context, choice Choice) (*Tab, error) {
	if choice.ID != "" {
		return s.namedTab(ctx, choice)
	}
	if visitor := s.noteUse(choice.Use); visitor != "" {
		choice.notifyf("Since this session's last command, %s has taken or used its tab; the page may have changed.", visitor)
	}
	held := s.held()
	if choice.Use == Configuring && held.id == "" {
		choice.Use = Opening
	}
	if held.id != "" && (choice.Use != Opening || !held.borrowed) {
		tab, err := s.attachCurrent(ctx, held.id)
		if !errors.Is(err, devtools.ErrNoTarget) {
			return tab, err
		}
		if choice.Use != Opening {
			return nil, s.withOpenTabs(ctx, choice, fmt.Errorf("%w: the current tab of %s is gone", page.ErrClosed, s))
		}
	}
	if choice.Use == Acting || choice.Use == Reading && s.registry.options.Personal {
		return nil, s.withOpenTabs(ctx, choice, fmt.Errorf("%s has no current tab", s))
	}
	id, err := s.replaceTab(ctx, choice, held)
	if err != nil {
		return nil, err
	}
	return s.attachCurrent(ctx, id)
}

// Take makes a tab the session's current one. Another session that holds it is told at its next command.
func (s *Session) Take(ctx context.Context, id string, notify func(fault.Message)) error {
	s.noteUse(NoTab)
	s.tellHolders(id, Choice{Notify: notify})
	if err := s.hold(heldTab{id: id}); err != nil {
		return err
	}
	tab, err := s.attachCurrent(ctx, id)
	if err == nil {
		tab.Release()
	}
	return err
}

func (s *Session) attachCurrent(ctx context.Context, id string) (*Tab, error) {
	tab, err := s.registry.attach(ctx, id)
	if err == nil {
		tab.Monitor()
		s.registry.keepDrawing(ctx, id, tab)
	}
	return tab, err
}

// noteUse marks the session as in use, and returns who has been in its tab since it was last used.
func (s *Session) noteUse(use Use) (visitor string) {
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	// A read renews the record only now and then, so that its time tells who acted last.
	renew := use != Reading || time.Since(s.recorded) > time.Hour
	visitor, s.visitor, s.used = s.visitor, "", time.Now()
	if renew && s.current.id != "" {
		s.recorded = s.used
		_ = os.Chtimes(recordPath(s.registry.options.Dir, s.Name), s.used, s.used)
	}
	return visitor
}

func (s *Session) hold(tab heldTab) error {
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	if err := writeRecord(s.registry.options.Dir, s.Name, tab); err != nil {
		return err
	}
	s.registry.markUsed(s.current.id) // its day without use starts now
	s.current, s.recorded = tab, time.Now()
	return nil
}

func (s *Session) namedTab(ctx context.Context, choice Choice) (*Tab, error) {
	open, err := s.registry.options.Browser.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	named, err := devtools.FindTab(open, choice.ID)
	if err != nil {
		return nil, err
	}
	if named.URL != "" && !choice.allows(named) {
		return nil, errors.New("that tab is at an address that is off limits")
	}
	if !s.MayUse(named.ID) {
		return nil, ErrPersonsTab
	}
	if choice.Use != Reading {
		s.tellHolders(named.ID, choice)
	}
	s.registry.mu.Lock()
	s.registry.markUsed(named.ID)
	s.registry.mu.Unlock()
	return s.registry.attach(ctx, named.ID)
}

// tellHolders tells both sides that this session is using a tab that others hold.
func (s *Session) tellHolders(id string, choice Choice) {
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	for _, holder := range s.registry.holders(id) {
		if holder != s {
			holder.visitor = s.String()
			choice.notifyf("That tab is the current tab of %s, which will be told.", holder)
		}
	}
}

// replaceTab gives the session a current tab in place of old.
func (s *Session) replaceTab(ctx context.Context, choice Choice, old heldTab) (string, error) {
	select {
	case s.registry.choosing <- struct{}{}:
		defer func() { <-s.registry.choosing }()
	case <-ctx.Done():
		return "", fault.Because(ctx.Err(), "another session is still waiting for the browser to give it a tab")
	}
	if held := s.held(); held != old && (choice.Use != Opening || !held.borrowed) {
		return held.id, nil // another command of this session was quicker
	}
	if choice.Use == Opening {
		return s.makeTab(ctx, choice)
	}
	free, err := s.freeTabs(ctx)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(free, choice.allows)
	if at < 0 {
		return "", s.withOpenTabs(ctx, choice, fmt.Errorf("%s has no current tab, and no tab is free", s))
	}
	picked := fault.Message{Text: "With no current tab, using the front one: " + Describe(free[at])}
	choice.Notify(picked.Advise("%s will leave it alone.", fault.Run("open")))
	return free[at].ID, s.hold(heldTab{id: free[at].ID, borrowed: true})
}

func (s *Session) makeTab(ctx context.Context, choice Choice) (id string, err error) {
	if choice.Launched && !s.registry.options.Browser.IsOnDesktop() { // there a session's tab lies behind another
		free, err := s.freeTabs(ctx)
		if err != nil {
			return "", err
		}
		if len(free) == 1 && free[0].IsEmpty() {
			id = free[0].ID
		}
	}
	if id == "" {
		// A tab that arrived after its caller had given up would be nobody's to close.
		making, cancel := context.WithTimeout(context.WithoutCancel(ctx), page.DefaultTimeout)
		defer cancel()
		if id, err = s.registry.options.Browser.OpenBackgroundTab(making); err != nil {
			return "", err
		}
	}
	return id, errors.Join(s.Made(id, false), s.hold(heldTab{id: id}))
}

// freeTabs returns the tabs that no other session holds, the front one first.
func (s *Session) freeTabs(ctx context.Context) ([]devtools.Target, error) {
	open, err := s.registry.options.Browser.Tabs(ctx)
	s.registry.mu.Lock()
	defer s.registry.mu.Unlock()
	return slices.DeleteFunc(open, func(tab devtools.Target) bool {
		return slices.ContainsFunc(s.registry.holders(tab.ID), func(holder *Session) bool { return holder != s })
	}), err
}

// Describe names a tab on one line, with its secrets masked. Any unique prefix of an id names a tab.
func Describe(tab devtools.Target) string {
	return plaintext.Line(fmt.Sprintf("%.8s %.100q %.300s", tab.ID, secrets.Title(tab.Title), page.ShowURL(tab.URL)))
}

// withOpenTabs adds the remedies, and the tabs to choose from, to the lack of a current tab.
func (s *Session) withOpenTabs(ctx context.Context, choice Choice, lack error) error {
	const most = 10
	open, _ := s.registry.options.Browser.Tabs(ctx)
	open = slices.DeleteFunc(open, func(tab devtools.Target) bool { return !s.MayUse(tab.ID) })
	var listing strings.Builder
	for _, tab := range open[:min(most, len(open))] {
		if choice.allows(tab) {
			listing.WriteString("\n  " + Describe(tab))
		}
	}
	lack = fault.Advise(lack, "%s makes one, and %s picks one", fault.Run("open", "URL"), fault.Run("activate-tab", "TAB"))
	lack = fault.Advise(lack, "%s names one for a single command", fault.Retry("tab", ""))
	lack = fmt.Errorf("%w%s", lack, &listing)
	if len(open) > most {
		return fault.Advise(fmt.Errorf("%w\n  and %d more", lack, len(open)-most), "%s lists them", fault.Run("tabs"))
	}
	return lack
}
