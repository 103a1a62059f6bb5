package signin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"bp/devtools"
	"bp/internal/fault"
	"bp/switchboard"
	"bp/switchboard/liveview"
)

// MaxMessageLength is how many characters an agent's request may have.
const MaxMessageLength = 1000

// ErrCancelled means that the person pressed Cancel.
var ErrCancelled = errors.New("the person cancelled the request")

// AskOptions say what a person is asked, and where.
type AskOptions struct {
	Message string
	Session string // whose current tab is handed over
	View    bool   // use the live view even where the browser has a window
	Port    int    // of the live view; 0 picks one
}

// Check refuses a message that cannot be shown.
func (o AskOptions) Check() error {
	switch {
	case strings.TrimSpace(o.Message) == "":
		return fault.Usage.Errorf(`the message is empty; say what the person is to do, as in "Solve the captcha"`)
	case utf8.RuneCountInString(o.Message) > MaxMessageLength:
		return fault.Usage.Errorf("the message is too long; shorten it to %d characters", MaxMessageLength)
	}
	return nil
}

// Request is a tab that an agent has handed to a person.
type Request struct {
	Message string
	// View is nil when the person has the browser's window.
	View *liveview.Server

	shown   requestDisplay
	board   *switchboard.Board
	browser *switchboard.Browser
}

// requestDisplay is the live view, or a banner in the window.
type requestDisplay interface {
	Done() <-chan struct{}
	Ending() liveview.Ending
	Close()
}

// Ask hands a session's current tab to a person, and returns at once. The request outlives ctx.
func Ask(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, opts AskOptions) (*Request, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	tab, err := currentTab(ctx, board, browser, opts.Session)
	if err != nil {
		return nil, err
	}
	r := &Request{Message: opts.Message, board: board, browser: browser}
	if opts.View || !hasWindowHere(browser) {
		r.View, err = liveview.HandOver(ctx, viewedProfile(board, browser.Profile, nil), liveview.Task{Tab: tab, Message: opts.Message}, opts.Port)
		r.shown = r.View
	} else if err = browser.ActivateTab(ctx, tab); err == nil {
		r.shown, err = liveview.ShowBanner(ctx, browser.Endpoint, tab, opts.Message)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func currentTab(ctx context.Context, board *switchboard.Board, browser *switchboard.Browser, session string) (string, error) {
	id := board.CurrentTab(browser, session)
	tabs, err := browser.Tabs(ctx)
	if err == nil && !slices.ContainsFunc(tabs, func(t devtools.Target) bool { return t.ID == id }) {
		err = fault.Advise(errors.New("this session has no current tab to hand over"), "%s makes one", fault.Run("open", "URL"))
	}
	return id, err
}

// Done is closed once the person has answered, or the tab has gone.
func (r *Request) Done() <-chan struct{} { return r.shown.Done() }

// Finish takes the tab back, whether or not Done is closed, and reports whether the person
// pressed Done. If they pressed Cancel, the error is ErrCancelled.
func (r *Request) Finish(ctx context.Context) (done bool, err error) {
	r.shown.Close()
	ending := r.shown.Ending()
	if ending == liveview.PressedCancel {
		return false, ErrCancelled
	}
	if err := ending.Err(); err != nil {
		return false, err
	}
	// The person may well have signed in. The request was met even if this fails.
	if err := Persist(ctx, r.board, r.browser); err != nil {
		r.board.Noticef("The logins may not be on disk yet: %v.", err)
	}
	return ending == liveview.PressedDone, nil
}
