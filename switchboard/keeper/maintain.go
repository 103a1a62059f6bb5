package keeper

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"bp/devtools"
	"bp/internal/backoff"
	"bp/switchboard"
	"bp/switchboard/config"
)

const (
	maintainEvery = time.Second
	maxLogBytes   = 1 << 20
	// hostedIdleStop is the default of a "url" profile, whose open connection may cost money.
	hostedIdleStop = 10 * time.Minute
	// quietBeforeFreeing is how many rounds must pass with no request before memory is handed back.
	quietBeforeFreeing = 2
)

// maintain keeps up with what nobody announces: an edited config, a deleted folder, an idle browser.
func (k *Keeper) maintain() {
	var intercepting, stopping backoff.Backoff
	var servedBefore, quietRounds int
	for round := 0; ; round++ {
		select {
		case <-time.After(maintainEvery):
		case <-k.life.Done():
			return
		}
		k.noticeBrowserEnd()
		board, p := k.settings.latest()
		if _, err := os.Stat(k.dir.FilePath()); errors.Is(err, fs.ErrNotExist) || !k.isLocal() && k.settings.gone() {
			k.end(errUnwanted) // no command could reach it
		}
		if now := time.Now(); k.needsInterceptionUpdate(p) && intercepting.IsDue(now) {
			intercepting.Attempt(now)
			go func() { _ = k.ensureInterception(k.life) }() // the next command reports a failure
		}
		if now := time.Now(); k.isIdle(p) && stopping.IsDue(now) {
			stopping.Attempt(now)
			k.stopIdle(board, p)
		}
		if round%60 == 0 {
			k.trimLogs(board, p)
			go k.tidySessions()
		}
		// Go would keep for minutes what a rush of clients or one large message needed.
		if _, served := k.activity.counts(); served != servedBefore {
			servedBefore, quietRounds = served, 0
		} else if quietRounds++; quietRounds == quietBeforeFreeing || round%60 == 59 {
			runtime.GC() // pooled buffers outlive one collection
			debug.FreeOSMemory()
		}
	}
}

func (k *Keeper) trimLogs(board *switchboard.Board, p *config.Profile) {
	if info, err := os.Stat(k.dir.LogPath()); err == nil && info.Size() > maxLogBytes {
		_ = os.Truncate(k.dir.LogPath(), 0)
	}
	board.Local(p).TrimLog()
}

func (k *Keeper) isIdle(p *config.Profile) bool {
	limit := p.IdleStop
	if p.URL != nil {
		limit = cmp.Or(limit, hostedIdleStop)
	} else if k.everyday != nil {
		limit = cmp.Or(limit, attachedIdleStop)
	}
	conn := k.shared.open()
	if limit == 0 || conn == nil || k.isLocal() && !k.started.StartedByBP {
		return false
	}
	if k.host().Sessions.HasConnection() || k.isLocal() && !k.started.Headless && hasWindow(conn) {
		k.activity.touch()
	}
	return k.activity.idleFor() >= limit
}

// hasWindow takes a browser that does not answer to have one.
func hasWindow(conn *connection) bool {
	ctx, cancel := context.WithTimeout(conn.life, devtools.StepTimeout)
	defer cancel()
	tabs, err := conn.endpoint.Tabs(ctx)
	return err != nil || len(tabs) > 0
}

// stopIdle only closes the connection to a remote browser, so that the address that tools were given stays good.
// The keeper of an everyday browser ends with its connection.
func (k *Keeper) stopIdle(board *switchboard.Board, p *config.Profile) {
	if !k.isLocal() {
		k.shared.close()
		return
	}
	k.work.Add(1)
	defer k.work.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(k.life), 10*time.Minute)
	defer cancel()
	if _, err := board.Stop(ctx, p); err != nil {
		k.log.Printf("idle_stop failed, and will try again: %v", err)
	}
}
