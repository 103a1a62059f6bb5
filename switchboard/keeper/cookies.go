package keeper

import (
	"context"
	"errors"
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

	mu      sync.Mutex
	browser *devtools.Conn
	page    *devtools.Conn
}

func startCookieFlusher(k *Keeper, conn *connection) *cookieFlusher {
	f := &cookieFlusher{conn: conn, instance: func() launcher.Instance { return k.instance(k.settings.latest()) }}
	go func() {
		tick := time.NewTicker(flushEvery)
		defer tick.Stop()
		for failed := false; conn.life.Err() == nil; {
			select {
			case <-tick.C:
			case <-conn.life.Done():
				return
			}
			err := f.flush(conn.life)
			// One failure is a tab that closed under it.
			if err != nil && failed && conn.life.Err() == nil {
				k.log.Printf("Cannot write cookies to disk: %v", err)
			}
			failed = err != nil
		}
	}()
	return f
}

// flushCookiesNow does its best in the moment that a shutdown leaves.
func (k *Keeper) flushCookiesNow() {
	if conn := k.shared.open(); conn != nil && conn.flusher != nil {
		ctx, cancel := context.WithTimeout(conn.life, time.Second)
		defer cancel()
		flushed := make(chan error, 1)
		go func() { flushed <- conn.flusher.flush(ctx) }()
		select {
		case <-flushed:
		case <-ctx.Done():
		}
	}
}

func (f *cookieFlusher) flush(ctx context.Context) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, devtools.StepTimeout)
	defer cancel()
	if f.browser == nil {
		if f.browser, err = f.conn.endpoint.DialBrowser(ctx); err != nil {
			return err
		}
	}
	if f.isShell() && f.instance().StartedByBP {
		err = launcher.KeepSessionCookies(ctx, f.browser)
	}
	if f.page != nil {
		flushErr := devtools.FlushCookiesThrough(ctx, f.page)
		if !errors.Is(flushErr, devtools.ErrConnLost) {
			return errors.Join(err, flushErr)
		}
	}
	return errors.Join(err, f.flushThroughNewPage(ctx))
}

func (f *cookieFlusher) isShell() bool { return launcher.IsShell(f.conn.Version.Product) }

// flushThroughNewPage finds a page to flush through from now on.
//
// A window gets a hidden page, which keeps out of a person's tabs and outlasts
// them. A hidden page costs a renderer, so a headless browser's first tab serves, with no domain enabled.
func (f *cookieFlusher) flushThroughNewPage(ctx context.Context) error {
	hadPage, instance := f.page != nil, f.instance()
	f.page = nil
	if instance.StartedByBP && !instance.Headless && f.attachToHiddenPage(ctx) {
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
	return f.browser.Call(ctx, "Target.createTarget", devtools.HiddenPage(), &created) == nil && f.attach(ctx, created.TargetID)
}

func (f *cookieFlusher) attach(ctx context.Context, id target.ID) bool {
	f.page, _ = f.conn.endpoint.DialTarget(ctx, string(id))
	return f.page != nil
}
