package keeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/switchboard"
	"bp/switchboard/control"
	"bp/switchboard/sessions"
	"bp/switchboard/verbs"
)

// verbHost holds the host of the page and tab verbs, which is made when it is first needed.
type verbHost struct {
	once sync.Once
	host *verbs.Host
}

func (k *Keeper) host() *verbs.Host {
	k.verbs.once.Do(func() {
		board, p := k.settings.latest()
		k.verbs.host = verbs.NewHost(verbs.HostOptions{
			Browser: k.address().ServedBy(ownPort{k}), Dir: board.SessionsDir(p),
			Headless: k.started.Headless, Remote: k.remote != nil, Personal: k.everyday != nil, Viewed: k.isViewed, OwnsDownloads: k.ownsDownloads,
			Log: k.actions,
		})
	})
	return k.verbs.host
}

func (k *Keeper) runVerbs(ctx context.Context, r request) (any, error) {
	var asked verbs.Request
	if err := json.Unmarshal(r.question, &asked); err != nil {
		return nil, fmt.Errorf("the keeper cannot read the request: %w", err)
	}
	answer, err := k.host().Handle(ctx, r.board, r.browser, asked)
	if asked.Leave {
		k.tidySessions()
	}
	return answer, err
}

func (k *Keeper) closeSessionTabs(ctx context.Context, _ request) (any, error) {
	return nil, k.host().Sessions.CloseBeforeStop(ctx)
}

func (k *Keeper) restoreViewport(ctx context.Context, r request) (any, error) {
	var tab string
	if err := json.Unmarshal(r.question, &tab); err != nil {
		return nil, fmt.Errorf("the keeper cannot read the request: %w", err)
	}
	return nil, k.host().Sessions.RestoreViewport(ctx, tab)
}

// tidySessions closes the tabs that callers have left behind. It opens no connection to a remote browser for that.
func (k *Keeper) tidySessions() {
	conn := k.shared.open()
	if conn == nil {
		return
	}
	if err := k.host().Tidy(conn.life); err != nil && conn.life.Err() == nil {
		k.log.Printf("Tabs that were left behind stay open for now: %v", err)
	}
}

func (k *Keeper) isViewed(tab string) bool {
	return slices.ContainsFunc(k.clients.listed(), func(c *client) bool {
		return c.kind == control.View && c.tabs != nil && slices.Contains(c.tabs(), tab)
	})
}

// ownsDownloads reports whether no other tool can have told the browser where to save.
func (k *Keeper) ownsDownloads() bool {
	return k.started.Piped && !slices.ContainsFunc(k.clients.listed(), func(c *client) bool { return c.choseDownloads != nil && c.choseDownloads() })
}

// listSessions lists the sessions as clients. With no connection to the browser, they hold no tabs.
func (k *Keeper) listSessions() (listed []control.Client) {
	var open []devtools.Target
	if conn := k.shared.open(); conn != nil {
		ctx, cancel := context.WithTimeout(conn.life, switchboard.ListTimeout/2)
		defer cancel()
		open, _ = conn.endpoint.Tabs(ctx)
	}
	for _, session := range k.host().Sessions.List(open) {
		client := control.Client{
			Profile: k.name, Kind: control.Session, Name: cmp.Or(session.Name, sessions.DefaultLabel),
			Since: session.Since, Tabs: append([]string{}, session.Tabs...),
		}
		if session.Connection != nil {
			client.Kind, client.PID = control.MCP, session.Connection.Server.PID
		}
		listed = append(listed, client)
	}
	return listed
}
