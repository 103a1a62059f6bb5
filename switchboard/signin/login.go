package signin

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"bp/devtools"
	"bp/launcher"
	"bp/launcher/browsers"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/google"
	"bp/switchboard/liveview"
)

const (
	// GoogleSignIn is where a login goes when nothing names a page.
	GoogleSignIn = google.Origin + "/"
	windowPoll   = 300 * time.Millisecond
)

// LoginOptions say where and how a person signs in. The zero value suits most.
type LoginOptions struct {
	URL  string // defaults to the profile's health URL, else Google's sign-in
	View bool   // use the live view even where a window is possible
	Port int    // of the live view; 0 picks one
	// Mode Headed restarts a running headless browser. Nothing else restarts one.
	Mode switchboard.Mode
}

// Login is a sign-in under way. It needs nothing of its caller between BeginLogin and Finish.
type Login struct {
	Browser *switchboard.Browser
	// View is nil when the person has a window.
	View *liveview.Server
	// URL is the page that was opened, fit to be shown.
	URL string

	board   *switchboard.Board
	address *url.URL
	tab     string
	// outOfMode is true if the login itself took the browser out of its configured mode.
	outOfMode bool
	done      <-chan struct{}
	stop      func()
}

// BeginLogin opens the sign-in page in a window or in the live view, and returns at once. The login outlives ctx.
func BeginLogin(ctx context.Context, board *switchboard.Board, p *config.Profile, opts LoginOptions) (*Login, error) {
	address, err := signInPage(p, opts.URL)
	if err != nil {
		return nil, err
	}
	browser, err := browserForLogin(ctx, board, p, opts)
	if err != nil {
		return nil, err
	}
	hasWindow := hasWindowHere(browser)
	l := &Login{Browser: browser, URL: loggable(address, address), board: board, address: address}
	l.outOfMode = browser.Launched && hasWindow && switchboard.ConfiguredMode(p) == switchboard.Headless
	if hasWindow && !opts.View {
		err = l.openWindow(ctx)
	} else {
		err = l.openView(ctx, opts.Port)
	}
	if err != nil {
		return nil, errors.Join(err, l.returnToMode(context.WithoutCancel(ctx)))
	}
	return l, nil
}

// hasWindowHere reports whether a browser has a window on this machine's screen.
func hasWindowHere(browser *switchboard.Browser) bool {
	return isOnThisMachine(browser.Profile) && !browser.IsHeadless()
}

func isOnThisMachine(p *config.Profile) bool { return !p.IsRemote() || p.IsAttached() }

func browserForLogin(ctx context.Context, board *switchboard.Board, p *config.Profile, opts LoginOptions) (*switchboard.Browser, error) {
	mode := opts.Mode
	if !p.IsRemote() {
		switch status := board.Status(ctx, p); {
		case mode == switchboard.Headed && status.State == switchboard.Running && status.Headless:
			return board.Restart(ctx, p, mode)
		case mode != switchboard.AsConfigured || status.State != switchboard.Stopped:
		case !launcher.HasDisplay():
			mode = switchboard.Headless
		case !opts.View && p.Launch.Browser != browsers.HeadlessShell:
			mode = switchboard.Headed
		}
	}
	return board.Start(ctx, p, mode)
}

// openWindow attaches no client to the tab, so a provider sees an ordinary browser.
func (l *Login) openWindow(ctx context.Context) error {
	tab, err := l.Browser.Show(ctx, l.address.String())
	if err != nil {
		return err
	}
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	l.tab, l.done, l.stop = tab, watching.Done(), stop
	go func() {
		defer stop()
		for ticks := time.Tick(windowPoll); watching.Err() == nil; <-ticks {
			if tabs, err := l.Browser.Tabs(watching); errors.Is(err, devtools.ErrNoListener) ||
				err == nil && !slices.ContainsFunc(tabs, func(t devtools.Target) bool { return t.ID == l.tab }) {
				return
			}
		}
	}()
	return nil
}

func (l *Login) openView(ctx context.Context, port int) (err error) {
	if l.tab, err = l.Browser.OpenBackgroundTab(ctx); err != nil {
		return err
	}
	task := liveview.Task{Tab: l.tab, URL: l.address.String(), Check: l.checkAtDone()}
	l.View, err = liveview.HandOver(ctx, viewedProfile(l.board, l.Browser.Profile, nil), task, port)
	if err != nil {
		return errors.Join(err, l.Browser.CloseTabs(context.WithoutCancel(ctx), l.tab))
	}
	l.done, l.stop = l.View.Done(), sync.OnceFunc(l.View.Close)
	return nil
}

// checkAtDone confirms the sign-in while the person can still go on with it.
func (l *Login) checkAtDone() func(context.Context, string) liveview.Verdict {
	begun := *l // Finish may run at the same time
	return func(ctx context.Context, tab string) liveview.Verdict {
		now := begun
		browser, err := connectAgain(ctx, now.board, now.Browser.Profile)
		if err != nil {
			return liveview.Verdict{Unfinished: true, Text: "The sign-in cannot be checked: " + err.Error() + "."}
		}
		now.Browser, now.tab = browser, tab
		switch outcome := now.confirm(ctx, now.lastSight(ctx)); outcome.Status {
		case SignedIn:
			return liveview.Verdict{Text: "You are signed in."}
		case SignedOut:
			return liveview.Verdict{Unfinished: true, Text: "You are still signed out: " + outcome.Reason + "."}
		default:
			return liveview.Verdict{Text: "The sign-in is not confirmed: " + outcome.Reason + "."}
		}
	}
}

// Done is closed once the person has pressed Done or closed the window's tab, or the browser has gone.
func (l *Login) Done() <-chan struct{} { return l.done }

// Finish ends the login, whether or not Done is closed. It puts the cookies on
// disk, returns the browser to its configured mode, and then confirms the
// sign-in where it can. Being signed out is an Outcome, not an error. Call it once.
func (l *Login) Finish(ctx context.Context) (Outcome, error) {
	l.stop()
	if l.View != nil {
		if err := l.View.Ending().Err(); err != nil {
			return Outcome{}, err
		}
		l.tab = l.View.TaskTab()
	}
	// A person may have quit the window's browser, and the port may be another's by now.
	browser, err := l.board.Quiet().Start(ctx, l.Browser.Profile, switchboard.AsConfigured)
	if err != nil {
		return Outcome{}, err
	}
	l.Browser, l.outOfMode = browser, l.outOfMode && !browser.Launched
	last := l.lastSight(ctx)
	if err := errors.Join(Persist(ctx, l.board, l.Browser), l.returnToMode(ctx)); err != nil {
		return Outcome{}, err
	}
	outcome := l.confirm(ctx, last)
	return outcome, l.Browser.FlushCookies(ctx) // a site may renew its cookies at the first visit
}

func (l *Login) returnToMode(ctx context.Context) error {
	p := l.Browser.Profile
	if p.Keep == config.KeepNothing && !p.IsPath {
		l.board.Noticef("%s keeps nothing, so a login there ends when its browser stops or restarts.", p.Name)
		return nil
	}
	if !l.outOfMode {
		return nil
	}
	browser, err := l.board.Restart(ctx, p, switchboard.AsConfigured)
	if err == nil {
		l.Browser = browser
	}
	return err
}
