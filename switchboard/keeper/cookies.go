package keeper

import (
	"context"
	"errors"
	"log"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/launcher"
)

// flushEvery keeps a login that is two seconds old on the disk. The browser alone would take up to 30.
const flushEvery = time.Second

// cookieFlusher writes a local browser's cookies to disk. Only a session with a page can ask for that.
type cookieFlusher struct {
	conn     *connection
	instance func() launcher.Instance

	mu       sync.Mutex
	browser  *devtools.Conn
	page     *devtools.Conn
	isHidden bool
}

func startCookieFlusher(k *Keeper, conn *connection) (*cookieFlusher, error) {
	f := &cookieFlusher{conn: conn, instance: func() launcher.Instance { return k.instance(k.settings.latest()) }}
	var err error
	if f.browser, err = conn.endpoint.DialBrowser(conn.life); err != nil {
		return nil, err
	}
	changes := f.browser.Listen("Target.targetCreated", "Target.targetInfoChanged")
	f.browser.Send(conn.life, "Target.setDiscoverTargets", target.NewSetDiscoverTargetsArgs(true))
	go f.run(changes, k.log)
	return f, nil
}

// run also finds its page as soon as there is a tab, since that tab may sign in and close within the first second.
func (f *cookieFlusher) run(changes *devtools.Events, remarks *log.Logger) {
	ctx := f.conn.life
	tick := time.NewTicker(flushEvery)
	defer tick.Stop()
	for failures := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-changes.Ready():
			if _, ok := changes.Poll(); !ok || f.isSettled() {
				continue
			}
		case <-tick.C:
		}
		err := f.flush(ctx)
		if failures++; err == nil {
			failures = 0
		} else if failures == 2 && ctx.Err() == nil { // a single failure is a tab that closed under it
			remarks.Printf("Cannot write cookies to disk: %v", err)
		}
	}
}

// isSettled reports whether it has the page that it wants. A browser that is starting may refuse a hidden one.
func (f *cookieFlusher) isSettled() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.isHidden || f.page != nil && !wantsHiddenPage(f.instance())
}

// hiddenPage returns the keeper's own page, if it has one.
func (f *cookieFlusher) hiddenPage() *devtools.Conn {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.isHidden {
		return nil
	}
	return f.page
}

// flushCookiesNow does its best in the moment that a shutdown leaves.
func (k *Keeper) flushCookiesNow() {
	if conn := k.shared.open(); conn != nil && conn.flusher != nil {
		ctx, cancel := context.WithTimeout(conn.life, time.Second)
		defer cancel()
		go func() {
			defer cancel()
			_ = conn.flusher.flush(ctx) // it may have to wait for a flush that is under way
		}()
		<-ctx.Done()
	}
}

func (f *cookieFlusher) flush(ctx context.Context) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, devtools.StepTimeout)
	defer cancel()
	if f.isShell() && f.instance().StartedByBP {
		err = launcher.KeepSessionCookies(ctx, f.browser)
	}
	if f.page != nil && !f.isHidden && wantsHiddenPage(f.instance()) {
		if borrowed := f.page; f.attachToHiddenPage(ctx) {
			borrowed.Close()
		}
	}
	if f.page != nil {
		flushErr := devtools.FlushCookiesThrough(ctx, f.page)
		if !errors.Is(flushErr, devtools.ErrConnLost) {
			return errors.Join(err, flushErr)
		}
	}
	return errors.Join(err, f.flushThroughNewPage(ctx))
}

// wantsHiddenPage is true for a browser with windows. A hidden page keeps out of a person's tabs and
// outlasts them. It costs a renderer, so elsewhere a tab serves, with no domain enabled.
func wantsHiddenPage(instance launcher.Instance) bool {
	return instance.StartedByBP && !instance.Headless
}

func (f *cookieFlusher) isShell() bool { return launcher.IsShell(f.conn.Version.Product) }

// flushThroughNewPage finds a page to flush through from now on.
func (f *cookieFlusher) flushThroughNewPage(ctx context.Context) error {
	hadPage, instance := f.page != nil, f.instance()
	f.page, f.isHidden = nil, false
	if wantsHiddenPage(instance) && f.attachToHiddenPage(ctx) {
		return devtools.FlushCookiesThrough(ctx, f.page)
	}
	var listed target.GetTargetsReply
	if err := f.browser.Call(ctx, "Target.getTargets", nil, &listed); err != nil {
		return err
	}
	for _, info := range listed.TargetInfos {
		isOwn := instance.Context == "" || info.BrowserContextID == nil || string(*info.BrowserContextID) == instance.Context
		if info.Type == "page" && isOwn && f.attach(ctx, info.TargetID) {
			return devtools.FlushCookiesThrough(ctx, f.page)
		}
	}
	if !hadPage || !instance.Headless {
		return nil
	}
	// The last tab has closed, perhaps just after a sign-in. A hidden page can be made only beside a tab.
	return f.conn.endpoint.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		if !f.isShell() {
			f.attachToHiddenPage(ctx)
		}
		return devtools.FlushCookiesThrough(ctx, tab)
	})
}

func (f *cookieFlusher) attachToHiddenPage(ctx context.Context) bool {
	var created target.CreateTargetReply
	f.isHidden = f.browser.Call(ctx, "Target.createTarget", devtools.HiddenPage(), &created) == nil && f.attach(ctx, created.TargetID)
	return f.isHidden
}

func (f *cookieFlusher) attach(ctx context.Context, id target.ID) bool {
	page, err := f.conn.endpoint.DialTarget(ctx, string(id))
	if err == nil {
		f.page = page
	}
	return err == nil
}
