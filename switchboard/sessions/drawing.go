package sessions

import (
	"context"
	"slices"
	"sync"
	"time"

	"bp/devtools"
)

// drawing keeps a tab that is out of sight on a desktop drawing, between commands too.
// It has a connection of its own, since an action turns the same setting off when it ends.
type drawing struct {
	once sync.Once
	conn *devtools.Conn
}

func (d *drawing) Close() {
	if d.once.Do(func() {}); d.conn != nil {
		d.conn.Close()
	}
}

// keepDrawing leaves a person's tabs alone. If it fails, each action still wakes the tab for itself.
func (r *Registry) keepDrawing(ctx context.Context, id string, tab *Tab) {
	r.mu.Lock()
	isOwn := slices.ContainsFunc(r.made, func(made madeTab) bool { return made.ID == id && !made.ForPerson })
	r.mu.Unlock()
	if !isOwn || !r.options.Browser.IsOnDesktop() {
		return
	}
	d := Value[drawing](&tab.Values)
	d.once.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, time.Second) // a tab with an open dialog does not answer
		defer cancel()
		if d.conn, _ = r.options.Browser.DialTarget(ctx, id); d.conn != nil {
			_ = devtools.KeepDrawing(ctx, d.conn)
		}
	})
}
